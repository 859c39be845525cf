// A dot for each row: in colour if it is selected, and grey if not.

import { dots, everyRow, inWords, itemsOf, ramp } from "./data.js";
import { action, doubtMark, find, focusOn, make } from "./dom.js";
import { showOnly } from "./filters.js";
import { showTip } from "./tip.js";

const canvas = find("#dots");
const BLEED = 10; // The canvas overhangs the axes by this much, so that no dot is cut.
const SHADES = 25;
const drawable = everyRow
  .filter((row) => !Number.isNaN(dots.x[row] + dots.y[row]))
  .sort((a, b) => dots.shade[a] - dots.shade[b]);
let coloured = new Set();
let chosen, drawnAt;

export function startScatter() {
  // A selection that changes the layout has already been drawn at the new size.
  const isStale = () => drawnAt !== `${canvas.clientWidth} ${canvas.clientHeight}`;
  new ResizeObserver(() => isStale() && drawDots()).observe(canvas);
  canvas.addEventListener("pointermove", (event) => point(nearest(event), event));
  canvas.addEventListener("pointerleave", () => point());
  canvas.addEventListener("click", (event) => {
    nameRow(nearest(event, 24));
    find("#chosen").scrollIntoView({ block: "nearest" });
  });
}

export function selectDots(selected) {
  coloured = selected;
  nameRow();
  drawDots();
}

/** Say which row a dot is, or with none stop doing so. A finger cannot hover. */
function nameRow(row) {
  chosen = row;
  ringRow();
  find("#chosen").replaceChildren();
  if (row === undefined) return;
  const filter = action("Filter by these items", () => {
    showOnly(itemsOf[row]);
    focusOn(find("#answer"));
  });
  find("#chosen").append(make("p", {}, `${inWords(row)} `, ...doubtMark(row)), filter);
}

function drawDots() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  drawnAt = `${width} ${height}`;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const placeOf = placer();
  const draw = (rows, radius) => {
    for (const row of rows) {
      pen.beginPath();
      pen.arc(...placeOf(row), radius, 0, 2 * Math.PI);
      pen.fill();
    }
  };
  const radiusFor = (count) => (count < 100 ? 4.5 : count < 2000 ? 3 : 2.2);
  const groups = Map.groupBy(drawable, (row) =>
    coloured.has(row) ? Math.round((dots.shade[row] || 0) * SHADES) : "grey",
  );
  pen.fillStyle = "#e1e5ea";
  draw(groups.get("grey") ?? [], radiusFor(drawable.length));
  pen.globalAlpha = 0.85;
  for (let shade = 0; shade <= SHADES; shade++) {
    pen.fillStyle = colourAt(shade / SHADES);
    draw(groups.get(shade) ?? [], radiusFor(coloured.size));
  }
}

/** Circle a row's dot, or by default the one that was pressed, if any. */
export function ringRow(row = chosen) {
  const ring = find("#ring");
  ring.hidden = Number.isNaN(dots.x[row] + dots.y[row]);
  ring.style.left = `${100 * dots.x[row]}%`;
  ring.style.bottom = `${100 * dots.y[row]}%`;
}

function point(row, event) {
  ringRow(row);
  showTip(row, event);
  canvas.style.cursor = row === undefined ? "" : "pointer";
}

function placer() {
  const [width, height] = [canvas.clientWidth - 2 * BLEED, canvas.clientHeight - 2 * BLEED];
  return (row) => [BLEED + dots.x[row] * width, BLEED + (1 - dots.y[row]) * height];
}

function nearest({ offsetX, offsetY }, reach = 14) {
  const placeOf = placer();
  let [best, least] = [undefined, reach];
  for (const row of coloured) {
    const [x, y] = placeOf(row);
    const distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance < least) [best, least] = [row, distance];
  }
  return best;
}

function colourAt(share) {
  const at = share * (ramp.length - 1);
  const [low, high] = [ramp[Math.floor(at)], ramp[Math.ceil(at)]];
  return `color-mix(in srgb, ${low}, ${high} ${100 * (at % 1)}%)`;
}
