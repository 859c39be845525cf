// What Python computed. A row is its position in these arrays, and an item is its code.

export const { noun, sideNames, names, literals, sides, by, columns, stops, dots, ramp } =
  globalThis.report;

export const everyRow = [...sides.keys()];
export const itemsOf = sides.map((row) => row.flat());
export const everyItem = Object.keys(names).map(Number);

const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase();
const folded = everyItem.map((item) => fold(names[item]));

export const wordsOf = (text) => fold(text).split(/\s+/).filter(Boolean);

/** The items with this word in their name, whatever its case and accents. */
export const itemsNamed = (word) => new Set(everyItem.filter((_, at) => folded[at].includes(word)));

export const counted = (number) => `${number.toLocaleString("en")} ${noun[+(number !== 1)]}`;
