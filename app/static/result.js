// Steps 3 and 4. Everything drawn here is computed in Python.
import { useAnimate } from "./animate.js";
import { useBrush } from "./brush.js";
import { drawCompare } from "./compare.js";
import { frame, onFrame, startFrames } from "./frames.js";
import { onPart, part, partNames } from "./parts.js";
import { usePlots } from "./plots.js";
import { drawResults } from "./results.js";
import { sweepChart } from "./sweep.js";

function drawPanel(canvas, panel) {
  canvas.width = panel?.width ?? 1; // also clears it
  canvas.height = panel?.height ?? 1;
  if (!panel) return;
  canvas.classList.toggle("sharp", panel.width > 64); // too many pixels to show each as a square
  const [bytes, image] = [atob(panel.rgba), new ImageData(panel.width, panel.height)];
  for (let place = 0; place < bytes.length; place++) image.data[place] = bytes.charCodeAt(place);
  canvas.getContext("2d").putImageData(image, 0, 0);
}

function drawOtherRepair(aside, other) {
  aside.dataset.verdict = other?.verdict ?? "waiting";
  aside.querySelector(".answer").textContent = other?.answer ?? "";
  aside.querySelector(".reason").textContent = other?.reason ?? "";
  drawPanel(aside.querySelector("canvas"), other?.panel);
}

export function mountResult(element, props) {
  const root = element.querySelector(".result");
  const all = (selector) => [...root.querySelectorAll(selector)];
  const tab = (name) => root.querySelector(`[data-tab=${name}]`);
  const plot = usePlots(all("[data-chart]"));
  const drawAnimate = useAnimate(tab("animate"), plot);

  async function drawParts() {
    drawOtherRepair(root.querySelector(".other-repair"), part("other-repair"));
    if (frame.compare) drawCompare(tab("compare"), frame.compare);
    const isWhole = () => partNames(frame.view.tab).every(part);
    if (!isWhole()) root.dataset.parts = "waiting";
    if (frame.sweep) await plot({ sweep: sweepChart(frame.sweep) });
    if (isWhole()) root.dataset.parts = "whole";
  }

  async function drawFrame({ view, query, wait, verdict, texts, panels, answer, animate, results }) {
    Object.assign(root.dataset, { verdict, open: view.tab, waits: Boolean(wait), repair: view.repair });
    for (const text of all("[data-text]")) text.textContent = texts[text.dataset.text] ?? "";
    for (const canvas of all("[data-panel]")) drawPanel(canvas, panels?.[canvas.dataset.panel]);
    for (const meter of answer ? all("[data-meter]") : []) {
      meter.style.width = `${100 * answer.meters[meter.dataset.meter]}%`;
    }
    drawAnimate(animate);
    await Promise.all([drawParts(), plot(results ? drawResults(tab("results"), results) : answer?.charts)]);
    root.dataset.drawn = query;
  }

  useBrush(root.querySelector(".surface"), props.grid);
  onFrame(drawFrame);
  onPart(drawParts);
  startFrames();
}
