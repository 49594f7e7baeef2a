// The Results tab.
import { marked } from "./plots.js";

export function drawResults(panel, { accuracy, reliability, detection, absent }) {
  const write = (name, text) => (panel.querySelector(`[data-result=${name}]`).textContent = text);
  Object.assign(panel.dataset, { accuracy: !!accuracy, reliability: !!reliability, detection: !!detection, published: !!accuracy?.published });
  for (const note of panel.querySelectorAll(".absent")) note.textContent = absent;
  if (accuracy) write("note", accuracy.note);
  if (reliability) write("calibration", reliability.note);
  const charts = { accuracy: accuracy?.chart, reliability: reliability?.chart };
  if (!detection) return charts;

  const strangers = panel.querySelector("[data-field=strangers]");
  if (strangers.dataset.sets !== JSON.stringify(detection.sets)) {
    strangers.dataset.sets = JSON.stringify(detection.sets);
    strangers.replaceChildren(...detection.sets.map(({ name, title }) => new Option(title, name)));
  }
  strangers.value = detection.chosen;
  write("familiar", detection.familiar);
  write("strangers", detection.strangers);
  return { ...charts, detection: marked(detection.chart, detection.threshold) };
}
