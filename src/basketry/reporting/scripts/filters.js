// The controls, and the line that sums them up.

import { counted, everyItem, everyRow, grouped, itemsOf, names, stops, totals } from "./data.js";
import { chip, find, findAll, focusOn, onItem } from "./dom.js";
import { alsoLike } from "./search.js";
import { except, filtersOf, stopOf } from "./selection.js";
import { change, NO_FILTERS, NO_ITEMS, state } from "./state.js";

const OFFERED = 6;
const sliders = findAll("#filters [type=range]");

/** Change the choices, and bring the answer into view under the controls that stick. */
export function ask(choices) {
  change(choices);
  reveal();
}

function reveal() {
  const stuck = Math.max(find(".controls").offsetHeight, find(".selection").offsetHeight);
  scrollBy(0, find("#answer").getBoundingClientRect().top - stuck);
}

export function toggleItem(item) {
  if (state.item.includes(item)) ask({ item: except(state.item, item) });
  else pick(item);
}

/** Select the rows with these items in place of any others. The sliders stay. */
export const showOnly = (items) => ask({ ...NO_ITEMS, item: items });

function pick(item, more) {
  ask({ item: [...except(state.item, item), item], without: except(state.without, item), ...more });
}

function leaveOut(item) {
  ask({ without: [...except(state.without, item), item], item: except(state.item, item) });
}

export function startFilters() {
  const follow = (control, key, read = () => control.value) =>
    control?.addEventListener("input", () => change({ [key]: read() }, control));
  follow(find("#search"), "search");
  follow(find("#side"), "side");
  for (const box of findAll("#sound, #any")) follow(box, box.id, () => (box.checked ? "1" : ""));
  for (const slider of sliders) {
    follow(slider, slider.name, () => stops[slider.name][slider.value - 1]?.limit ?? "");
  }
  startMenu(find("#item"), pick);
  startMenu(find("#without"), leaveOut);
  find("#filters").addEventListener("submit", (event) => {
    event.preventDefault();
    reveal();
  });
  find("#clear").addEventListener("click", () => {
    change(NO_FILTERS);
    focusOn(find("#status"));
  });
  onItem(find("#picked"), toggleItem);
  onItem(find("#left-out"), (item) => change({ without: except(state.without, item) }));
  onItem(find("#alike"), (item) => pick(item, { search: "" }));
  document.addEventListener("click", followLink);
}

/** Anything on the page can ask for the rows with some items, by listing their codes. */
function followLink(event) {
  const link = event.target.closest("[data-items]");
  if (!link) return;
  event.preventDefault();
  const asked = (link.dataset.items.match(/\d+/g) ?? []).map(Number);
  const known = asked.filter((item) => item in names);
  change({ ...NO_FILTERS, item: known });
  find("#absent").hidden = known.length === asked.length;
  reveal();
  focusOn(find("#answer"));
}

function startMenu(menu, act) {
  menu.append(...everyItem.map((item) => new Option(names[item], item)));
  // Keys change a closed menu at every step, and only the last step is meant.
  let isBrowsing = false;
  const choose = () => {
    const { value } = menu;
    menu.value = "";
    isBrowsing = false;
    if (value) act(Number(value));
  };
  menu.addEventListener("keydown", ({ key }) => {
    isBrowsing = key !== "Enter";
  });
  menu.addEventListener("pointerdown", () => {
    isBrowsing = false;
  });
  menu.addEventListener("keyup", ({ key }) => key === "Enter" && choose());
  menu.addEventListener("change", () => isBrowsing || choose());
  menu.addEventListener("blur", choose);
}

export function showFilters(selected, terms) {
  // Setting the same text again would break off the typing of a Chinese word.
  if (find("#search").value !== state.search) find("#search").value = state.search;
  find("#side").value = state.side;
  for (const box of findAll("#sound, #any")) box.checked = Boolean(state[box.id]);
  for (const slider of sliders) {
    slider.value = stopOf(state, slider.name);
    const label = stops[slider.name][slider.value - 1]?.label ?? "any";
    slider.labels[0].querySelector("b").textContent = label;
    slider.setAttribute("aria-valuetext", label);
  }
  const fill = (area, items, className) =>
    find(area).replaceChildren(...items.map((item) => chip(item, className)));
  fill("#picked", state.item, "chip held");
  fill("#left-out", state.without, "chip held out");
  fill("#alike", alsoLike(terms).slice(0, OFFERED), "chip add");
  find("#any").parentElement.hidden = state.item.length < 2;
  find("#clear").hidden = filtersOf(state).length === 0;
  find("#download").disabled = selected.size === 0;
  find("#absent").hidden = true;
  const part = selected.size < everyRow.length ? `${grouped(selected.size)} of ` : "";
  find("#status").textContent = part + counted(everyRow.length);
  const named = terms.flatMap(({ items }) => (items.length === 1 ? items : []));
  find("#beyond").textContent = [...new Set([...state.item, ...named])].flatMap(beyond).join(" ");
}

/** What a page that was cut lacks of an item's rows, as a list of one sentence or none. */
function beyond(item) {
  const here = itemsOf.filter((items) => items.includes(item)).length;
  if (!(totals[item] > here)) return [];
  return [`${names[item]} is in ${counted(totals[item])}, and this page holds ${grouped(here)}.`];
}
