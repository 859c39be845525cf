// What the rules suggest for a basket, in the order of `Rules.recommend`.

import {
  areRivals,
  columns,
  everyRow,
  fields,
  names,
  phrase,
  sides,
  singular,
  unit,
} from "./data.js";
import { chip, doubtMark, find, focusOn, make, onItem } from "./dom.js";
import { alsoLike, FIT, highlighted, termsOf } from "./search.js";
import { except } from "./selection.js";

const SHELF = 230; // In characters, with a few more for each button.
const SUGGESTED = 5;
let stock, offers, basket, isExample;

export function startBuilder() {
  const { confidence, count } = columns;
  // Items that bring a suggestion on their own come first.
  const antecedents = sides.map(([items]) => items).sort((a, b) => a.length - b.length);
  stock = [...new Set(antecedents.flat())];
  offers = everyRow
    .filter((row) => !Number.isNaN(confidence.values[row]))
    .flatMap((row) => sides[row][1].map((item) => ({ row, item })))
    .sort(
      (a, b) =>
        confidence.values[b.row] - confidence.values[a.row] ||
        count.values[b.row] - count.values[a.row] ||
        sides[a.row][0].length - sides[b.row][0].length ||
        a.item - b.item,
    );
  onItem(find("#basket"), (item) => setBasket(except(basket, item)));
  onItem(find("#shelf"), (item) => addItems([item], isExample ? [] : basket));
  onItem(find("#suggestions"), (item) => addItems([item], basket));
  find("#find").addEventListener("input", stockShelf);
  find("#find").addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) addTyped();
  });
  setBasket(antecedents.find((items) => items.length) ?? [], true);
}

/** Go to the basket, with just these items in it. */
export function fillBasket(items) {
  addItems(items, []);
  find("#builder").scrollIntoView();
  focusOn(find("#builder"));
}

/** Enter takes only what is beyond doubt: "ham" is not the start of "hamburger meat". */
function addTyped() {
  const terms = termsOf(find("#find").value);
  const unclear = terms.find(({ items, fit }) => items.length !== 1 || fit > FIT.words);
  if (unclear) {
    const way = find("#shelf button") ? " Choose one below." : "";
    find("#notice").textContent = `No single item on this page is called “${unclear.text}”.${way}`;
  } else if (terms.length) {
    const typed = terms.flatMap(({ items }) => items);
    addItems(typed, isExample ? [] : basket);
  }
}

function addItems(items, held) {
  const all = [...new Set([...held, ...items])];
  const replaced = all.filter((item, at) => all.slice(at).some((later) => areRivals(item, later)));
  find("#find").value = "";
  setBasket(all.filter((item) => !replaced.includes(item)));
  find("#notice").textContent = replaced
    .map((item) => `Took out ${names[item]}: a ${singular} has only one value of ${fields[item]}.`)
    .join(" ");
}

function setBasket(items, asExample = false) {
  [basket, isExample] = [items, asExample];
  const best = new Map();
  for (const { row, item } of offers) {
    if (best.has(item) || !sides[row][0].every((needed) => basket.includes(needed))) continue;
    if (!basket.some((held) => held === item || areRivals(held, item))) best.set(item, row);
  }
  const shown = [...best].slice(0, SUGGESTED);
  find("#example").hidden = !(isExample && basket.length);
  find("#basket").replaceChildren(...basket.map((item) => chip(item, "chip held")));
  find("#suggestions").replaceChildren(...shown.map(([item, row]) => suggestion(item, row, best)));
  find("#suggestions").dataset.empty = basket.length
    ? "No rule on this page suggests anything more. Try adding another item."
    : "They appear as soon as you add an item.";
  stockShelf();
}

function stockShelf() {
  const terms = termsOf(find("#find").value);
  const matches = new Set([...terms.flatMap(({ items }) => items), ...alsoLike(terms)]);
  let room = SHELF;
  const fitting = (terms.length ? [...matches] : stock).filter((item) => {
    if (room <= 0 || basket.includes(item)) return false;
    room -= names[item].length + 5;
    return true;
  });
  find("#notice").textContent = "";
  find("#shelf").replaceChildren(
    ...fitting.map((item) => chip(item, "chip add", highlighted(item, terms))),
  );
}

function suggestion(item, row, best) {
  const { confidence, lift } = columns;
  const bar = make("span", { className: "bar" });
  bar.style.setProperty("--share", confidence.values[row]);
  const reason =
    `In ${confidence.cells[row]} of ${unit} with ${phrase(sides[row][0])}: ` +
    `${lift.cells[row]}× as likely as overall. `;
  return make(
    "li",
    {},
    chip(item, "chip add"),
    bar,
    make("b", {}, confidence.cells[row]),
    make("p", {}, reason, ...doubtMark(row)),
    ...disagreement(item, row, best),
  );
}

/** Two values of a column whose shares add up to more than all cannot both be right. */
function disagreement(item, row, best) {
  const { values, cells } = columns.confidence;
  const [rival, its] = [...best].find(([other]) => areRivals(item, other)) ?? [];
  if (!(values[row] + values[its] > 1 + 1e-9)) return [];
  const text =
    `Rules disagree: ${phrase(sides[its][0])} points to ${names[rival]} (${cells[its]}). ` +
    `Each looks at only part of this ${singular}, so neither figure is the answer for it.`;
  return [make("p", { className: "doubt disagreement" }, text)];
}
