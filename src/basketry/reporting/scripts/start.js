// Ties the views to the filters.

import { startBuilder } from "./builder.js";
import { counted, everyRow } from "./data.js";
import { find, findAll } from "./dom.js";
import { download } from "./download.js";
import { showOnly, watchFilters } from "./filters.js";
import { fadeNetwork, startNetwork } from "./network.js";
import { drawDots, startScatter } from "./scatter.js";
import { list, listedRows, startTable } from "./table.js";

export function start() {
  startTable();
  startNetwork();
  startScatter();
  if (find("#builder")) startBuilder();
  find("#download").addEventListener("click", () => download(listedRows()));
  for (const finding of findAll("[data-items]")) {
    finding.addEventListener("click", () => showOnly(finding.dataset.items.split(" ").map(Number)));
  }
  watchFilters((passes) => {
    const selected = new Set(everyRow.filter(passes));
    const part = selected.size < everyRow.length ? `${selected.size.toLocaleString("en")} of ` : "";
    find("#status").textContent = part + counted(everyRow.length);
    list(selected);
    fadeNetwork(selected);
    drawDots(selected);
  });
}
