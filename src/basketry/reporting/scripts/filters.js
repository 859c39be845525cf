// Which rows are selected.

import { columns, everyItem, itemsNamed, itemsOf, names, sides, stops, wordsOf } from "./data.js";
import { chip, find, findAll, onItem, toggle } from "./dom.js";

export const picked = new Set();

const form = find("#filters");
const sliders = findAll("#filters [type=range]");
const changed = () => form.dispatchEvent(new Event("input"));

export function toggleItem(item) {
  toggle(picked, item);
  changed();
}

/** Select all rows that hold these items, whatever was selected before. */
export function showOnly(items) {
  form.reset();
  picked.clear();
  for (const item of items) picked.add(item);
  changed();
}

/** Call `show` with the test of a row, now and whenever a filter changes. */
export function watchFilters(show) {
  const menu = find("#item");
  menu.append(...everyItem.map((item) => new Option(names[item], item)));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target === menu) {
      picked.clear();
      if (menu.value) picked.add(Number(menu.value));
    }
    menu.value = [...picked][0] ?? "";
    find("#picked").replaceChildren(...[...picked].map((item) => chip(item, "chip held")));
    const tests = [...itemTests(), ...sliders.flatMap(sliderTests)];
    find("#clear").hidden = tests.length === 0;
    show((row) => tests.every((passes) => passes(row)));
  });
  find("#clear").addEventListener("click", () => showOnly([]));
  onItem(find("#picked"), toggleItem);
  changed();
}

function itemTests() {
  const side = find("#side").value;
  const typed = wordsOf(find("#search").value).map(itemsNamed);
  return [...typed, ...[...picked].map((item) => new Set([item]))].map(
    (wanted) => (row) => (side ? sides[row][side] : itemsOf[row]).some((item) => wanted.has(item)),
  );
}

function sliderTests(slider) {
  const [least, label] = stops[slider.name][slider.value];
  slider.labels[0].querySelector("b").textContent = label;
  slider.ariaValueText = label;
  const { values } = columns[slider.name];
  return slider.valueAsNumber ? [(row) => values[row] >= least] : [];
}
