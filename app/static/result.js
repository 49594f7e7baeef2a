// Runs in gr.HTML, which provides element, props, trigger and watch. Everything drawn here is computed in Python.
const REST_MILLISECONDS = 300;
const root = element.querySelector(".result");
const all = (selector) => [...root.querySelectorAll(selector)];
const tab = (name) => root.querySelector(`[data-tab=${name}]`);
const plot = usePlots(all("[data-chart]"));
const drawPlayback = usePlayback(tab("play"), plot);
const drawResults = useResults(tab("results"), plot);
const timers = {};
let frame, drawnDetail;

function drawPanel(canvas, panel) {
  canvas.width = panel?.width ?? 1; // also clears it
  canvas.height = panel?.height ?? 1;
  if (!panel) return;
  const rgba = Uint8ClampedArray.from(atob(panel.rgba), (byte) => byte.charCodeAt(0));
  canvas.getContext("2d").putImageData(new ImageData(rgba, panel.width), 0, 0);
}

function askAtRest(event, needed, milliseconds = REST_MILLISECONDS) {
  clearTimeout(timers[event]);
  if (needed) timers[event] = setTimeout(() => trigger(event), milliseconds);
}

function drawOpinion() {
  const opinion = JSON.parse(props.opinion);
  const aside = root.querySelector(".opinion");
  const current = opinion.key === frame.opinionKey;
  aside.dataset.verdict = current ? opinion.verdict : "waiting";
  aside.querySelector(".answer").textContent = current ? opinion.answer : "";
  aside.querySelector(".reason").textContent = current ? opinion.reason : "";
  drawPanel(aside.querySelector("canvas"), current ? opinion.panel : undefined);
  askAtRest("rest", !current);
}

function drawDetail() {
  const { key, sweep, compare } = JSON.parse(props.detail);
  const waiting = Boolean(frame.detailKey) && key !== frame.detailKey;
  const justOpened = !root.dataset.detail;
  root.dataset.detail = frame.detailKey ? (waiting ? "waiting" : "current") : "";
  askAtRest("wonder", waiting, justOpened ? 0 : REST_MILLISECONDS);
  if (!frame.detailKey) return;
  if (sweep) {
    tab("sweep").querySelector(".about").textContent = sweep.note;
    plot({ sweep: marked(sweep.chart, frame.missing) });
  }
  if (compare && key !== drawnDetail) drawComparison(tab("compare"), compare);
  drawnDetail = key;
}

async function drawFrame() {
  frame = JSON.parse(props.value);
  const { key, query } = frame;
  root.dataset.verdict = frame.verdict;
  Object.assign(document.body.dataset, { shownTile: frame.tile ?? "", query });
  for (const text of all("[data-text]")) text.textContent = frame.texts[text.dataset.text] ?? "";
  for (const canvas of all("[data-panel]")) drawPanel(canvas, frame.panels?.[canvas.dataset.panel]);
  for (const meter of frame.meters ? all("[data-meter]") : []) {
    meter.style.width = `${100 * frame.meters[meter.dataset.meter]}%`;
  }
  drawOpinion();
  drawDetail();
  drawPlayback(frame.play);
  drawResults(frame.results);
  await plot(frame.charts);
  Object.assign(root.dataset, { key, drawn: query });
}

useBrush(root.querySelector(".surface"), props.grid);
watch("value", drawFrame);
watch("opinion", drawOpinion);
watch("detail", drawDetail);
drawFrame();
