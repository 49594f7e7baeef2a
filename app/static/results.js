// The Results tab.
import { marked } from "./plots.js";

export function drawResults(panel, { accuracy, detection, absent }) {
  const write = (name, text) => (panel.querySelector(`[data-result=${name}]`).textContent = text);
  Object.assign(panel.dataset, { accuracy: !!accuracy, detection: !!detection, published: !!accuracy?.published });
  for (const note of panel.querySelectorAll(".absent")) note.textContent = absent;
  if (accuracy) write("note", accuracy.note);
  if (!detection) return { accuracy: accuracy?.chart };

  const strangers = panel.querySelector("[data-field=strangers]");
  if (strangers.dataset.sets !== JSON.stringify(detection.sets)) {
    strangers.dataset.sets = JSON.stringify(detection.sets);
    strangers.replaceChildren(...detection.sets.map(({ name, title }) => new Option(title, name)));
  }
  strangers.value = detection.chosen;
  write("familiar", detection.familiar);
  write("strangers", detection.strangers);
  return { accuracy: accuracy?.chart, detection: marked(detection.chart, detection.threshold) };
}
