// Runs in gr.HTML, which provides element, props and trigger. Python crops and scales the drawing.
const canvas = element.querySelector("canvas");
const pen = canvas.getContext("2d");
Object.assign(pen, { lineWidth: 18, lineCap: "round", strokeStyle: "black", fillStyle: "white" });
const wipe = () => pen.fillRect(0, 0, canvas.width, canvas.height);
let last = null;

function send(value) {
  props.value = value;
  trigger("input");
}

function lineTo(event) {
  const point = [event.offsetX, event.offsetY].map((offset) => (offset * canvas.width) / canvas.clientWidth);
  pen.beginPath();
  pen.moveTo(...(last ?? point));
  pen.lineTo(point[0] + 0.01, point[1]); // a line of no length leaves no dot
  pen.stroke();
  last = point;
}

canvas.onpointerdown = (event) => {
  if (!event.isPrimary || event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  lineTo(event);
};
canvas.onpointermove = (event) => {
  if (last && event.isPrimary) lineTo(event);
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (!last || !event.isPrimary) return;
  last = null;
  send(canvas.toDataURL("image/png"));
};
element.querySelector("button").onclick = () => {
  wipe();
  send("");
};
wipe();
