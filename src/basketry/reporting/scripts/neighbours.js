// The partners of the items in question, drawn around them from all the selected rows.

import { areRules, counted, doubts, grouped, itemsOf, names, sides } from "./data.js";
import { chip, find, findAll, make, onItem } from "./dom.js";
import { toggleItem } from "./filters.js";
import { state } from "./state.js";

export function startNeighbours() {
  onItem(find("#neighbours"), toggleItem);
}

/** `rows` come in the table's order, so the partners in its first rows are drawn. */
export function drawNeighbours(rows, terms) {
  const centre = new Set([...state.item, ...terms.flatMap(({ items }) => items)]);
  const wings = centre.size ? wingsOf(rows, centre) : [];
  const all = new Set(wings.flat().map(({ item }) => item)).size;
  find("#answer").classList.toggle("focused", centre.size > 0 || !rows.length);
  find("#neighbours").hidden = all === 0;
  if (!all) return;
  const drawn = wings.map((wing) =>
    wing.slice(0, innerWidth < 640 ? 4 : innerHeight < 900 ? 5 : 7),
  );
  const most = Math.max(...drawn.flat().map(({ count }) => count));
  for (const [at, wing] of findAll(".wing").entries()) {
    wing.classList.toggle("bare", !drawn[at].length);
    wing.querySelector("ul").replaceChildren(...drawn[at].map(partner));
    wing.querySelector("svg").replaceChildren(...spokes(drawn[at], most));
  }
  const labels = [...state.item.map((item) => names[item]), ...terms.map(({ text }) => text)];
  const shown = new Set(drawn.flat().map(({ item }) => item)).size;
  find("#centre").textContent = labels.join(state.any ? " or " : " + ");
  find("#partners").textContent =
    `${shown < all ? `${shown} of ` : ""}${grouped(all)} other ${all > 1 ? "items" : "item"} ` +
    `in ${counted(rows.length)}.`;
}

/** The items that lead to the centre, and those that it leads to. Sets just fill both wings. */
function wingsOf(rows, centre) {
  const wings = [new Map(), new Map()];
  // A partner in a short row says more about the centre than one that rides along in a long one.
  for (const row of rows.toSorted((a, b) => itemsOf[a].length - itemsOf[b].length)) {
    const side = areRules && !sides[row][1].some((item) => centre.has(item)) ? 1 : 0;
    for (const item of sides[row][side].filter((other) => !centre.has(other))) {
      const { count, isSound } = wings[side].get(item) ?? { count: 0 };
      wings[side].set(item, { item, count: count + 1, isSound: isSound || !doubts[row] });
    }
  }
  const [left, right] = wings.map((wing) => [...wing.values()]);
  return areRules ? [left, right] : [0, 1].map((turn) => left.filter((_, at) => at % 2 === turn));
}

function partner({ item, count }) {
  return make("li", {}, chip(item), make("small", {}, counted(count)));
}

function spokes(partners, most) {
  return partners.map(({ count, isSound }, at) => {
    const y = (100 * (at + 0.5)) / partners.length;
    const spoke = document.createElementNS(find(".wing svg").namespaceURI, "path");
    spoke.setAttribute("d", `M0,${y} C55,${y} 45,50 100,50`);
    spoke.setAttribute("stroke-width", 1.2 + 3.3 * Math.sqrt(count / most));
    spoke.classList.toggle("dashed", !isSound);
    return spoke;
  });
}
