// Rows as a CSV file that reads in a spreadsheet as it does on the page.

import { areRules, columns, doubtOf, noun, phrase, sides } from "./data.js";
import { make } from "./dom.js";

export function download(rows) {
  const figures = Object.values(columns);
  const header = [
    ...(areRules ? ["If", "Then"] : ["Items"]),
    ...figures.map(({ heading }) => heading),
    ...(areRules ? ["Caution"] : []),
  ];
  const lines = rows.map((row) => [
    ...sides[row].map(phrase).map(textCell),
    ...figures.map(({ values, cells }) => numberCell(values[row], cells[row].endsWith("%"))),
    ...(areRules ? [textCell(doubtOf(row))] : []),
  ]);
  const text = [header.map(textCell), ...lines].map((line) => `${line}\r\n`);
  // Without the byte order mark, Excel garbles everything but ASCII.
  const file = new Blob(["\ufeff", ...text], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: `${noun[1]}.csv` }).click();
}

/** An apostrophe keeps a name from being run as a formula, or turned into a date or a number. */
function textCell(text) {
  const wouldChange = /^\d[\d.,:/e%-]*$/i.test(text) && !/^(0|[1-9]\d{0,10})$/.test(text);
  // Some spreadsheets start a new cell at a semicolon.
  const inert = text.replace(/(^|;)(?=[\s"]*[=+@-])/g, "$1'");
  return `"${wouldChange ? "'" : ""}${inert.replaceAll('"', '""')}"`;
}

function numberCell(value, isShare) {
  if (Number.isNaN(value)) return "";
  if (!Number.isFinite(value)) return value > 0 ? "infinite" : "minus infinite";
  const shown = isShare ? 100 * value : value;
  const rounded = Math.abs(shown) >= 100 ? shown.toFixed(2) : shown.toPrecision(5);
  return Number(rounded) + (isShare ? "%" : "");
}
