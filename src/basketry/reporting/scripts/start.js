// Ties the views to the reader's choices.

import { startBuilder } from "./builder.js";
import { find } from "./dom.js";
import { download } from "./download.js";
import { explainEmpty } from "./empty.js";
import { showFilters, startFilters } from "./filters.js";
import { drawNeighbours, startNeighbours } from "./neighbours.js";
import { fadeNetwork, startNetwork } from "./network.js";
import { selectDots, startScatter } from "./scatter.js";
import { termsOf } from "./search.js";
import { rowsFor } from "./selection.js";
import { state, watchState } from "./state.js";
import { list, listedRows, startTable } from "./table.js";

export function start() {
  startFilters();
  startTable();
  startNetwork();
  startNeighbours();
  startScatter();
  if (find("#builder")) startBuilder();
  find("#download").addEventListener("click", () => download(listedRows()));
  watchState(() => {
    const [selected, terms] = [new Set(rowsFor(state)), termsOf(state.search)];
    showFilters(selected, terms);
    explainEmpty(selected.size === 0, terms);
    list(selected, terms);
    drawNeighbours(listedRows(), terms);
    fadeNetwork(selected);
    selectDots(selected);
  });
}
