// Steps 3 and 4. Everything drawn here is computed in Python.
import { useAnimate } from "./animate.js";
import { useBrush } from "./brush.js";
import { drawCompare } from "./compare.js";
import { frame, onFrame, startFrames } from "./frames.js";
import { drawPanel } from "./panels.js";
import { onPart, part, partNames } from "./parts.js";
import { usePlane } from "./plane.js";
import { usePlayground } from "./playground.js";
import { usePlots } from "./plots.js";
import { drawResults } from "./results.js";
import { sweepChart } from "./sweep.js";

const SWEEP_MILLISECONDS = 300; // between drawings while its points arrive: a drawing takes longer than a point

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
  const drawPlane = usePlane(tab("how").querySelector(".surface"));

  let sweptAt = 0;

  async function drawParts(hasArrived) {
    drawOtherRepair(root.querySelector(".other-repair"), part("other-repair"));
    if (frame.compare) drawCompare(tab("compare"), frame.compare);
    const isWhole = () => partNames(frame.view.tab).every(part);
    if (!isWhole()) root.dataset.parts = "waiting";
    const canWait = hasArrived && !isWhole() && performance.now() - sweptAt < SWEEP_MILLISECONDS;
    if (frame.sweep && !canWait) {
      sweptAt = performance.now();
      await plot({ sweep: sweepChart(frame.sweep) });
    }
    if (isWhole()) root.dataset.parts = "whole";
  }

  async function drawFrame({ view, query, wait, verdict, texts, panels, answer, animate, results, how }) {
    Object.assign(root.dataset, { verdict, open: view.tab, waits: Boolean(wait), repair: view.repair });
    for (const text of all("[data-text]")) text.textContent = texts[text.dataset.text] ?? "";
    for (const canvas of all("[data-panel]")) drawPanel(canvas, panels?.[canvas.dataset.panel]);
    const meters = (answer ?? how)?.meters;
    for (const meter of meters ? all("[data-meter]") : []) meter.style.width = `${100 * meters[meter.dataset.meter]}%`;
    drawAnimate(animate);
    drawPlane(how);
    const charts = results ? drawResults(tab("results"), results) : how ? { probe: how.chart } : answer?.charts;
    await Promise.all([drawParts(), plot(charts)]);
    root.dataset.drawn = query;
  }

  useBrush(root.querySelector(".surface"), props.grid);
  usePlayground(tab("how"), props);
  onFrame(drawFrame);
  onPart(() => drawParts(true));
  startFrames();
}
