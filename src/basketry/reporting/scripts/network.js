// The network keeps its shape, and fades where it is not selected.

import { itemsOf } from "./data.js";
import { find, findAll, focusOn, onItem } from "./dom.js";
import { showOnly, toggleItem } from "./filters.js";
import { showTip } from "./tip.js";

export function startNetwork() {
  // The network then gives way to the item's neighbourhood, which takes over the keyboard's place.
  const open = (item) => {
    toggleItem(item);
    focusOn(find("#neighbours"));
  };
  for (const network of findAll(".network")) onItem(network, open);
  for (const dot of findAll(".network .dot")) {
    dot.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      open(Number(dot.dataset.item));
    });
  }
  for (const link of findAll(".network .link")) {
    const row = Number(link.dataset.row);
    link.addEventListener("pointermove", (event) => showTip(row, event));
    link.addEventListener("pointerleave", () => showTip());
    link.addEventListener("click", () => {
      showTip();
      showOnly(itemsOf[row]);
    });
  }
}

export function fadeNetwork(selected) {
  const present = new Set();
  for (const row of selected) for (const item of itemsOf[row]) present.add(item);
  for (const link of findAll(".network .link")) {
    link.classList.toggle("faded", !selected.has(Number(link.dataset.row)));
  }
  for (const dot of findAll(".network .dot")) {
    dot.classList.toggle("faded", !present.has(Number(dot.dataset.item)));
  }
}
