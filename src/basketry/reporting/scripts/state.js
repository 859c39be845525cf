// What the reader has chosen. It is kept in the address, so that it survives a reload and Back.

import { everyItem, names, stops } from "./data.js";

export const NO_LIMITS = Object.fromEntries(Object.keys(stops).map((name) => [name, ""]));
export const NO_ITEMS = { search: "", item: [], without: [], side: "", any: "" };
export const NO_FILTERS = { ...NO_ITEMS, ...NO_LIMITS, sound: "" };
export const state = { ...NO_FILTERS, sort: "" };

const codeOf = new Map(everyItem.map((item) => [names[item], item]));
let redraw;
let lastControl;

/** Call `show` now, and whenever the state changes. */
export function watchState(show) {
  redraw = show;
  globalThis.addEventListener("hashchange", () => {
    // A link to a section brings an address that we have not seen, and must not clear the filters.
    if (history.state || location.hash.includes("?")) readAddress();
    writeAddress("replaceState");
  });
  readAddress();
  const [place, query] = location.hash.slice(1).split("?");
  if (query && !history.state) document.getElementById(place)?.scrollIntoView();
  writeAddress("replaceState");
}

/** A run of changes by one control, such as typing a word, is one step for Back. */
export function change(choices, control) {
  Object.assign(state, choices);
  writeAddress(control && control === lastControl ? "replaceState" : "pushState", "#explore");
  lastControl = control;
  redraw();
}

function readAddress() {
  const given = new URLSearchParams(location.hash.split("?")[1]);
  for (const [key, now] of Object.entries(state)) {
    state[key] = Array.isArray(now)
      ? [...new Set(given.getAll(key))].flatMap((name) => codeOf.get(name) ?? [])
      : (given.get(key) ?? "");
  }
  lastControl = undefined;
  redraw();
}

let retry;

function writeAddress(method, place = location.hash.split("?")[0]) {
  // Items go by name, since codes change when a report is made anew.
  const pairs = Object.entries(state).flatMap(([key, value]) =>
    Array.isArray(value) ? value.map((item) => [key, names[item]]) : value ? [[key, value]] : [],
  );
  const hash = pairs.length ? `${place}?${new URLSearchParams(pairs)}` : place;
  clearTimeout(retry);
  try {
    history[method]("seen", "", location.href.split("#")[0] + hash);
  } catch {
    // A preview pane may have no history, and Safari rations it. The page works without.
    retry = setTimeout(writeAddress, 1000, method, place);
  }
}
