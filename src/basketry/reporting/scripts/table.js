// The selected rows in order, a page at a time.

import { by, columns, everyRow, noun, sides } from "./data.js";
import { chip, find, findAll, make, onItem, phrase } from "./dom.js";
import { picked, toggleItem } from "./filters.js";
import { ringRow } from "./scatter.js";

const PAGE = 10;
const headers = findAll("th button");
let order = everyRow;
let listed = [];
let first = 0;

export const listedRows = () => listed;

export function startTable() {
  for (const header of headers) header.addEventListener("click", () => sortBy(header));
  markSorted(
    headers.find(({ name }) => name === by),
    columns[by].descending,
  );
  find("#previous").addEventListener("click", () => turnTo(first - PAGE));
  find("#next").addEventListener("click", () => turnTo(first + PAGE));
  onItem(find("#rows"), toggleItem);
}

export function list(selected) {
  listed = order.filter((row) => selected.has(row));
  turnTo(0);
}

function sortBy(header) {
  const now = header.parentElement.ariaSort;
  const column = columns[header.name];
  const descending = now ? now === "ascending" : (column?.descending ?? false);
  const keys = column?.values ?? sides.map((row) => phrase(row[header.dataset.side]).toLowerCase());
  const sign = descending ? -1 : 1;
  const undefinedLast = (a, b) => Number.isNaN(a) - Number.isNaN(b);
  const compare = (a, b) => undefinedLast(a, b) || sign * ((a > b) - (a < b));
  order = everyRow.toSorted((a, b) => compare(keys[a], keys[b]));
  markSorted(header, descending);
  list(new Set(listed));
}

function markSorted(header, descending) {
  for (const other of headers) other.parentElement.ariaSort = null;
  header.parentElement.ariaSort = descending ? "descending" : "ascending";
}

function turnTo(start) {
  first = start;
  const page = listed.slice(first, first + PAGE);
  const [from, to, all] = [first + 1, first + page.length, listed.length].map((number) =>
    number.toLocaleString("en"),
  );
  find("#rows").replaceChildren(...page.map(tableRow));
  find("#place").textContent = page.length
    ? `${from}–${to} of ${all}`
    : `No ${noun[0]} passes these filters.`;
  find("#previous").disabled = first === 0;
  find("#next").disabled = first + PAGE >= listed.length;
}

function tableRow(row) {
  const chips = (items) => items.map((item) => chip(item, picked.has(item) ? "chip on" : "chip"));
  const sideCell = (items) =>
    make("div", { className: "chips" }, ...(items.length ? chips(items) : [phrase(items)]));
  return make(
    "tr",
    { onpointerenter: () => ringRow(row), onpointerleave: () => ringRow() },
    ...sides[row].map((items) => make("td", { className: "side" }, sideCell(items))),
    ...Object.values(columns).map(({ cells }) => make("td", {}, cells[row])),
  );
}
