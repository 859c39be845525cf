// The selected rows in order, a page at a time.

import { by, columns, everyRow, grouped, inWords, isCut, noun, phrase, sides } from "./data.js";
import { chip, doubtMark, find, findAll, focusOn, make, onItem } from "./dom.js";
import { toggleItem } from "./filters.js";
import { ringRow } from "./scatter.js";
import { highlighted } from "./search.js";
import { change, state } from "./state.js";

const PAGE = 10;
const headers = findAll("#listing th button");
const keyOf = (header) => header.name || header.dataset.side;
let sorted = {};
let listed = [];
let searched = [];
let first = 0;

export const listedRows = () => listed;

export function startTable() {
  for (const header of headers) {
    header.addEventListener("click", () => {
      const now = header.parentElement.getAttribute("aria-sort");
      const descending = now ? now === "ascending" : columns[header.name]?.descending;
      change({ sort: (descending ? "-" : "") + keyOf(header) });
    });
  }
  for (const [button, step] of [
    [find("#previous"), -PAGE],
    [find("#next"), PAGE],
  ]) {
    button.addEventListener("click", () => {
      turnTo(first + step);
      if (button.disabled) focusOn(find("#place"));
      if (find("#listing").getBoundingClientRect().top < 0) find("#listing").scrollIntoView();
    });
  }
  onItem(find("#rows"), toggleItem);
}

export function list(selected, terms) {
  if (sorted.sort !== state.sort) sorted = { sort: state.sort, order: sortBy(state.sort) };
  listed = sorted.order.filter((row) => selected.has(row));
  searched = terms;
  turnTo(0);
}

/** All rows by a column, which descends if it follows a minus. By default, as Python ranked them. */
function sortBy(sort) {
  const asked = headers.find((header) => keyOf(header) === sort.replace(/^-/, ""));
  const header = asked ?? headers.find(({ name }) => name === by);
  const descending = asked ? sort.startsWith("-") : columns[by].descending;
  for (const other of headers) other.parentElement.removeAttribute("aria-sort");
  header.parentElement.setAttribute("aria-sort", descending ? "descending" : "ascending");
  if (!asked) return everyRow;
  const keys =
    columns[header.name]?.values ??
    sides.map((row) => phrase(row[header.dataset.side]).toLowerCase());
  const sign = descending ? -1 : 1;
  const undefinedLast = (a, b) => Number.isNaN(a) - Number.isNaN(b);
  const compare = (a, b) => undefinedLast(a, b) || sign * ((a > b) - (a < b));
  return everyRow.toSorted((a, b) => compare(keys[a], keys[b]));
}

function turnTo(start) {
  first = start;
  const page = listed.slice(first, first + PAGE);
  const [from, to, all] = [first + 1, first + page.length, listed.length].map(grouped);
  find("#rows").replaceChildren(...page.map(tableRow));
  find("#reading").textContent = page.length ? inWords(page[0]) : "";
  find("#place").textContent = page.length
    ? `${from}–${to} of ${all}`
    : `No ${noun[0]}${isCut ? " on this page" : ""} passes these filters.`;
  find("#previous").disabled = first === 0;
  find("#next").disabled = first + PAGE >= listed.length;
}

function tableRow(row) {
  const itemChip = (item) =>
    chip(item, state.item.includes(item) ? "chip on" : "chip", highlighted(item, searched));
  const sideCells = sides[row].map((items) => {
    const chips = items.length ? items.map(itemChip) : [phrase(items)];
    return make("td", { className: "side" }, make("div", { className: "chips" }, ...chips));
  });
  sideCells.at(-1).append(...doubtMark(row));
  const figureCell = ({ name, parentElement }) => {
    const cell = make("td", { className: parentElement.className }, columns[name].cells[row]);
    cell.dataset.heading = columns[name].heading;
    return cell;
  };
  return make(
    "tr",
    { onpointerenter: () => ringRow(row), onpointerleave: () => ringRow() },
    ...sideCells,
    ...headers.filter(({ name }) => name).map(figureCell),
  );
}
