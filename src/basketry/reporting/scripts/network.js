// The network keeps its shape, and fades where it is not selected.

import { itemsOf } from "./data.js";
import { findAll, onItem } from "./dom.js";
import { picked, showOnly, toggleItem } from "./filters.js";
import { showTip } from "./tip.js";

export function startNetwork() {
  for (const network of findAll(".network")) onItem(network, toggleItem);
  for (const dot of findAll(".dot")) {
    dot.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggleItem(Number(dot.dataset.item));
    });
  }
  for (const link of findAll(".link")) {
    const row = Number(link.dataset.row);
    link.addEventListener("pointermove", (event) => showTip(row, event));
    link.addEventListener("pointerleave", () => showTip());
    link.addEventListener("click", () => showOnly(itemsOf[row]));
  }
}

export function fadeNetwork(selected) {
  const present = new Set();
  for (const row of selected) for (const item of itemsOf[row]) present.add(item);
  for (const link of findAll(".link")) {
    link.classList.toggle("faded", !selected.has(Number(link.dataset.row)));
  }
  for (const dot of findAll(".dot")) {
    const item = Number(dot.dataset.item);
    dot.classList.toggle("faded", !present.has(item) && !picked.has(item));
    dot.ariaPressed = picked.has(item);
  }
}
