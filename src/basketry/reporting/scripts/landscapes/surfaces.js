// Drawing and turning the surfaces, without taking the wheel or a swipe from the page.

const { Plotly } = globalThis;
const STEP = Math.PI / 8;

for (const panel of document.querySelectorAll("figure")) {
  // Plotly cancels these even when told not to zoom, so they must never reach it.
  for (const type of ["wheel", "touchstart", "touchmove", "touchend"]) {
    panel.addEventListener(type, (event) => event.stopPropagation(), {
      capture: true,
      passive: true,
    });
  }

  const plot = panel.querySelector(".surface");
  const { data, layout } = JSON.parse(panel.querySelector("script").textContent);
  const home = structuredClone(layout.scene.camera);
  Plotly.newPlot(plot, data, layout, { displayModeBar: false, responsive: true });
  panel.querySelector("[name=reset]").addEventListener("click", () => {
    Plotly.relayout(plot, { "scene.camera": structuredClone(home) });
  });
  for (const button of panel.querySelectorAll("[name=turn]")) {
    const [cos, sin] = [Math.cos(STEP), Math.sin(STEP * button.value)];
    button.addEventListener("click", () => {
      const { x, y, z } = plot.layout.scene.camera.eye;
      const eye = { x: x * cos - y * sin, y: x * sin + y * cos, z };
      Plotly.relayout(plot, { "scene.camera.eye": eye });
    });
  }
}
