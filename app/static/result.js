// Runs in gr.HTML, which provides element, props, trigger and watch. Everything drawn here is computed in Python.
const REST_MILLISECONDS = 300;
const TRACES_ONLY = { frame: { duration: 0, redraw: false }, transition: { duration: 0 } }; // axes cost more than data
const root = element.querySelector(".result");
const all = (selector) => [...root.querySelectorAll(selector)];
const charts = all("[data-chart]");
const sizes = new Map();
const outlines = new Map();
let frame, restTimer, drawing;

function drawPanel(canvas, panel) {
  canvas.width = panel?.width ?? 1; // also clears it
  canvas.height = panel?.height ?? 1;
  if (!panel) return;
  const rgba = Uint8ClampedArray.from(atob(panel.rgba), (byte) => byte.charCodeAt(0));
  canvas.getContext("2d").putImageData(new ImageData(rgba, panel.width), 0, 0);
}

function drawChart(chart) {
  const figure = frame.charts?.[chart.dataset.chart];
  const size = sizes.get(chart);
  if (!figure || !size?.width) return;
  const { width, height, scale, family } = size;
  const margin = Object.fromEntries(Object.entries(figure.layout.margin).map(([side, gap]) => [side, gap * scale]));
  const layout = { ...figure.layout, width, height, margin, font: { family, size: 12 * scale } };
  // Only a full redraw changes the layout, or removes a trace that has become empty.
  const outline = JSON.stringify([layout, figure.data.map((trace) => trace.x.length > 0)]);
  if (outlines.get(chart) === outline) return Plotly.animate(chart, { data: figure.data }, TRACES_ONLY);
  outlines.set(chart, outline);
  return Plotly.react(chart, figure.data, layout, { staticPlot: true });
}

// One drawing at a time, each of the newest frame: Plotly would let a late animation overwrite a newer chart.
function drawCharts() {
  drawing = Promise.allSettled([drawing]).then(() => Promise.all(charts.map(drawChart)));
  return drawing;
}

function drawOpinion() {
  const opinion = JSON.parse(props.opinion);
  const aside = root.querySelector(".opinion");
  const current = opinion.key === frame.key;
  aside.dataset.verdict = current ? opinion.verdict : "waiting";
  aside.querySelector(".answer").textContent = current ? opinion.answer : "";
  aside.querySelector(".reason").textContent = current ? opinion.reason : "";
  drawPanel(aside.querySelector("canvas"), current ? opinion.panel : undefined);
  clearTimeout(restTimer);
  if (!current) restTimer = setTimeout(() => trigger("rest"), REST_MILLISECONDS);
}

async function drawFrame() {
  frame = JSON.parse(props.value);
  const { key } = frame;
  const chartsDrawn = drawCharts();
  root.dataset.verdict = frame.verdict;
  document.body.dataset.shownTile = frame.tile ?? "";
  for (const text of all("[data-text]")) text.textContent = frame.texts[text.dataset.text] ?? "";
  for (const canvas of all("[data-panel]")) drawPanel(canvas, frame.panels?.[canvas.dataset.panel]);
  for (const meter of all("[data-meter]")) meter.style.width = `${100 * (frame.meters?.[meter.dataset.meter] ?? 0)}%`;
  drawOpinion();
  await chartsDrawn;
  root.dataset.key = key;
}

// Sizes are remembered, because reading one in mid-frame would make the browser lay the page out again.
const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const { fontSize, fontFamily } = getComputedStyle(target);
    const [width, height] = [contentRect.width, contentRect.height].map(Math.floor);
    sizes.set(target, { width, height, scale: parseFloat(fontSize) / 16, family: fontFamily });
  }
  drawCharts();
});

watch("value", drawFrame);
watch("opinion", drawOpinion);
drawFrame();
charts.forEach((chart) => resizes.observe(chart));
