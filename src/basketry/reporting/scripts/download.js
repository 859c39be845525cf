// Rows as CSV. As in a saved result a set is a JSON list, so no cell can start like a formula.

import { columns, literals, noun, sideNames, sides } from "./data.js";
import { make } from "./dom.js";

export function download(rows) {
  const setCell = (items) => `"[${items.map((item) => literals[item].replaceAll('"', '""'))}]"`;
  const numberCell = (value) => String(value).replace("Infinity", "inf").toLowerCase();
  const header = [...sideNames, ...Object.keys(columns)].map((name) => name.replace(/\W/g, "_"));
  const lines = rows.map((row) => [
    ...sides[row].map(setCell),
    ...Object.values(columns).map(({ values }) => numberCell(values[row])),
  ]);
  // Without the byte order mark, Excel garbles everything but ASCII.
  const file = new Blob(["\ufeff", [header, ...lines].join("\n"), "\n"], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: `${noun[1]}.csv` }).click();
}
