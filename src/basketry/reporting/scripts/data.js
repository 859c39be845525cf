// What Python computed. A row is its position in these arrays, and an item is its code.

export const { noun, total, names, totals, fields, sides, doubts, by, columns, stops, dots, ramp } =
  globalThis.report;

/** What the page calls transactions, and the words for each kind of doubt. */
export const { unit, singular } = document.querySelector("#explore").dataset;
const marks = [...document.querySelectorAll("#doubts dt")].map((term) => term.textContent);

export const everyRow = [...sides.keys()];
export const itemsOf = sides.map((row) => row.flat());
export const everyItem = Object.keys(names).map(Number);
export const areRules = sides[0].length > 1;
export const isCut = total > sides.length;

export const doubtOf = (row) => marks[doubts[row] - 1] ?? "";

/** Whether these are two values of one column of a table. */
export const areRivals = (a, b) => a !== b && a in fields && fields[a] === fields[b];

export const grouped = (number) => number.toLocaleString("en");
export const counted = (number) => `${grouped(number)} ${noun[+(number !== 1)]}`;
export const phrase = (items) => items.map((item) => names[item]).join(" + ") || "(anything)";

/** A row's figures as a sentence. */
export function inWords(row) {
  const cell = (name) => columns[name].cells[row];
  const [left, right] = sides[row].map(phrase);
  const all = `${cell("count")} of the ${unit} (${cell("support")})`;
  if (!areRules) return `${left} is in ${all}.`;
  if (Number.isNaN(columns.lift.values[row])) return `${left} → ${right} is in ${all}.`;
  return (
    `Of the ${unit} with ${left}, ${cell("confidence")} also hold ${right}: ` +
    `${cell("lift")}× as likely as overall.`
  );
}
