// Draws Plotly figures at their boxes' sizes, also in a tab that was hidden when its figure came.
import { tracesAsSvg } from "./traces.js";

export function usePlots(charts) {
  const [figures, sizes, drawnLayouts, waiting] = [new Map(), new Map(), new Map(), new Set()];
  let drawing;

  async function drawChart(chart) {
    const [figure, size] = [figures.get(chart.dataset.chart), sizes.get(chart)];
    if (!figure || !size?.width || !waiting.delete(chart.dataset.chart)) return;
    const { width, height, scale, family } = size;
    const margin = Object.fromEntries(Object.entries(figure.layout.margin).map(([side, gap]) => [side, gap * scale]));
    const layout = { ...figure.layout, width, height, margin, font: { family, size: 13 * scale } };
    // Plotly gets copies, because it writes into what it is given, and a figure may be shown again.
    const react = (data) => Plotly.react(chart, structuredClone(data), structuredClone(layout), { staticPlot: true });
    const live = chart.querySelector(".traces");
    if (!live) return react(figure.data);
    live.innerHTML = tracesAsSvg(figure.data, layout);
    if (drawnLayouts.get(chart) === JSON.stringify(layout)) return;
    drawnLayouts.set(chart, JSON.stringify(layout));
    await react(figure.data.map(({ yaxis = "y" }) => ({ type: "scatter", x: [], y: [], yaxis })));
  }

  // One drawing at a time, each of the newest figures.
  function plot(byName = {}) {
    for (const [name, figure] of Object.entries(byName)) {
      figures.set(name, figure);
      waiting.add(name);
    }
    drawing = Promise.allSettled([drawing]).then(() => Promise.all(charts.map(drawChart)));
    return drawing;
  }

  // Sizes are remembered, because reading one in mid-frame would make the browser lay the page out again.
  const resizes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) {
      const { fontSize, fontFamily } = getComputedStyle(target);
      const [width, height] = [contentRect.width, contentRect.height].map(Math.floor);
      sizes.set(target, { width, height, scale: parseFloat(fontSize) / 16, family: fontFamily });
      waiting.add(target.dataset.chart);
    }
    plot();
  });
  charts.forEach((chart) => resizes.observe(chart));
  return plot;
}

export const marked = (figure, x) => {
  const line = { color: "#888", dash: "dot", width: 2 };
  const mark = { type: "line", x0: x, x1: x, y0: 0, y1: 1, yref: "paper", line };
  return { ...figure, layout: { ...figure.layout, shapes: [mark] } };
};

