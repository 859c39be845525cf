// A row's figures, beside the pointer.

import { columns, phrase, sides } from "./data.js";
import { doubtMark, find, make } from "./dom.js";

/** Describe a row, or with none hide the description. */
export function showTip(row, pointer) {
  const tip = find("#tip");
  tip.hidden = row === undefined || pointer.pointerType === "touch";
  if (tip.hidden) return;
  const figures = Object.values(columns)
    .slice(0, 5)
    .flatMap(({ heading, cells }) => [make("dt", {}, heading), make("dd", {}, cells[row])]);
  tip.replaceChildren(
    make("b", {}, sides[row].map(phrase).join(" → ")),
    make("dl", {}, ...figures),
    ...doubtMark(row),
  );
  const beside = (at, size, room) => Math.max(at + size + 32 < room ? at + 14 : at - size - 14, 0);
  tip.style.left = `${beside(pointer.clientX, tip.offsetWidth, innerWidth)}px`;
  tip.style.top = `${beside(pointer.clientY, tip.offsetHeight, innerHeight)}px`;
}
