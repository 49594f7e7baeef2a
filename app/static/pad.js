// Python crops and scales the drawing.
const canvas = element.querySelector("canvas");
const pen = canvas.getContext("2d");
Object.assign(pen, { lineWidth: 18, lineCap: "round", strokeStyle: "black", fillStyle: "white" });
const wipe = () => pen.fillRect(0, 0, canvas.width, canvas.height);

function send(value) {
  props.value = value;
  trigger("input");
}

usePen(canvas.parentNode, {
  stroke(from, to) {
    pen.beginPath();
    pen.moveTo(from[0] * canvas.width, from[1] * canvas.height);
    pen.lineTo(to[0] * canvas.width + 0.01, to[1] * canvas.height); // a line of no length leaves no dot
    pen.stroke();
  },
  lift: () => send(canvas.toDataURL("image/png")),
});
element.querySelector("button").onclick = () => {
  wipe();
  send("");
};
wipe();
