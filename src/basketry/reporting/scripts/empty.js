// Why no row is selected, and the ways on from there.

import { fillBasket } from "./builder.js";
import { areRivals, counted, fields, isCut, noun, phrase, singular } from "./data.js";
import { action, find, focusOn } from "./dom.js";
import { ask } from "./filters.js";
import { filtersOf, rowsFor } from "./selection.js";
import { NO_FILTERS, state } from "./state.js";

export function explainEmpty(isEmpty, terms) {
  find("#empty").hidden = !isEmpty;
  if (!isEmpty) return;
  const clash = state.item.find((item) => state.item.some((other) => areRivals(item, other)));
  const canTry = find("#builder") && state.item.length && clash === undefined;
  const trial = action(`Try ${phrase(state.item)} in a ${singular}`, () => fillBasket(state.item));
  find("#why").textContent = reason(terms, clash);
  find("#ways").replaceChildren(...waysOn(), ...(canTry ? [trial] : []));
}

function reason(terms, clash) {
  const unknown = terms.filter(({ items }) => !items.length).map(({ text }) => `“${text}”`);
  if (unknown.length) {
    const words = terms.length > 1 ? `, or has the word ${unknown.join(" or ")}` : "";
    const cut = isCut ? `, or its ${noun[1]} did not fit on this page` : "";
    return (
      `No item on this page is called “${state.search.trim()}”${words}. ` +
      `It may be spelt differently, or be too rare to be in any ${noun[0]}${cut}.`
    );
  }
  if (clash !== undefined && !state.any) {
    return `A ${singular} has only one value of ${fields[clash]}, so nothing holds all of these.`;
  }
  const { search, item, any } = state;
  const matching = rowsFor({ ...NO_FILTERS, search, item, any }).length;
  if (matching) return `That leaves out all ${counted(matching)} that would otherwise be here.`;
  return (
    `No ${noun[0]} on this page holds all of these at once. They may still occur together: ` +
    `only some combinations were common or strong enough to be listed.`
  );
}

/** The single changes that would bring some rows back, or else a fresh start. */
function waysOn() {
  const ways = new Map([
    ["Show those with any of them", { any: "1" }],
    ["Look on either side", { side: "" }],
    ...filtersOf(state).map(({ way, lifted }) => [way, lifted]),
  ]);
  const button = ([way, lifted]) => {
    const { length } = rowsFor({ ...state, ...lifted });
    const follow = () => {
      ask(lifted);
      focusOn(find("#answer"));
    };
    return length ? [action(`${way} (${counted(length)})`, follow)] : [];
  };
  const helpful = [...ways].flatMap(button);
  return helpful.length ? helpful : button(["Start again", NO_FILTERS]);
}
