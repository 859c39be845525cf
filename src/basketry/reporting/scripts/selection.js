// Which rows some choices select.

import { areRules, columns, doubts, everyRow, itemsOf, names, sides, stops } from "./data.js";
import { termsOf } from "./search.js";

export const except = (items, item) => items.filter((other) => other !== item);

/** The stop that a slider stands at, counting from 1, or 0 if it sets no limit. */
export const stopOf = (choices, name) =>
  stops[name].findIndex(({ limit }) => limit === choices[name]) + 1;

/** Each filter in force: its test of a row, and the words and the change that lift it. */
export function filtersOf(choices) {
  const { search, item: picked, without, side, any, sound } = choices;
  const isSided = areRules && ["0", "1"].includes(side);
  const holding = (items) => {
    const wanted = new Set(items);
    return (row) => (isSided ? sides[row][side] : itemsOf[row]).some((item) => wanted.has(item));
  };
  const limits = Object.keys(stops).filter((name) => stopOf(choices, name));
  return [
    ...termsOf(search).map(({ items }) => ({
      passes: holding(items),
      way: "Clear the search",
      lifted: { search: "" },
    })),
    ...picked.map((item) => ({
      passes: holding(any ? picked : [item]),
      way: `Drop ${names[item]}`,
      lifted: { item: except(picked, item) },
    })),
    ...without.map((item) => ({
      passes: (row) => !itemsOf[row].includes(item),
      way: `Let ${names[item]} back in`,
      lifted: { without: except(without, item) },
    })),
    ...limits.map((name) => {
      const { least } = stops[name][stopOf(choices, name) - 1];
      return {
        passes: (row) => columns[name].values[row] >= least,
        way: `Allow any ${columns[name].heading.toLowerCase()}`,
        lifted: { [name]: "" },
      };
    }),
    ...(sound
      ? [{ passes: (row) => !doubts[row], way: "Allow doubtful rules", lifted: { sound: "" } }]
      : []),
  ];
}

export function rowsFor(choices) {
  const filters = filtersOf(choices);
  return everyRow.filter((row) => filters.every(({ passes }) => passes(row)));
}
