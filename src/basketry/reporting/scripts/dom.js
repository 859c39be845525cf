// Names enter the page only through these, and only as text.

import { doubtOf, names } from "./data.js";

export const find = (selector) => document.querySelector(selector);
export const findAll = (selector) => [...document.querySelectorAll(selector)];

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const action = (text, onclick) => make("button", { type: "button", onclick }, text);

/** A button with an item's name, which may come in parts. `onItem` hears when it is pressed. */
export function chip(item, className = "chip", parts = [names[item]]) {
  const button = make("button", { type: "button", className, dir: "auto" }, ...parts);
  button.dataset.item = item;
  return button;
}

/** The mark of a row that is in doubt, as a list of one element or none. */
export const doubtMark = (row) =>
  doubtOf(row) ? [make("span", { className: "doubt" }, doubtOf(row))] : [];

export function onItem(area, act) {
  area.addEventListener("click", ({ target, detail }) => {
    const pressed = target.closest("[data-item]");
    // By the second half of a double click, another item has moved under the pointer.
    if (!pressed || detail > 1) return;
    const { item } = pressed.dataset;
    act(Number(item));
    if (!pressed.isConnected) focusOn(area.querySelector(`[data-item="${item}"]`) ?? area);
  });
}

/** Keep the keyboard's place when a button is drawn anew or is gone. */
export function focusOn(element) {
  const heir = element.getClientRects().length ? element : find("#answer");
  if (heir.tabIndex < 0) heir.tabIndex = -1;
  heir.focus({ preventScroll: true });
}
