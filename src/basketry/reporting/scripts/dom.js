// Names enter the page only here, and only as text.

import { names } from "./data.js";

export const find = (selector) => document.querySelector(selector);
export const findAll = (selector) => [...document.querySelectorAll(selector)];

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A button with an item's name. `onItem` hears when it is pressed. */
export function chip(item, className = "chip") {
  const button = make("button", { type: "button", className, dir: "auto" }, names[item]);
  button.dataset.item = item;
  return button;
}

export function onItem(area, act) {
  area.addEventListener("click", ({ target }) => {
    const item = target.closest("[data-item]")?.dataset.item;
    if (item === undefined) return;
    act(Number(item));
    if (target.isConnected) return;
    // The button was drawn anew or is gone. Keep the keyboard's place.
    area.tabIndex = -1;
    (area.querySelector(`[data-item="${item}"]`) ?? area).focus({ preventScroll: true });
  });
}

export const toggle = (set, item) => set.delete(item) || set.add(item);

export const phrase = (items) => items.map((item) => names[item]).join(" + ") || "(anything)";
