// The drawing pad. Python crops and scales the drawing.
import { own, setOwn } from "./own.js";
import { usePen } from "./pen.js";

export function mountPad(element) {
  const canvas = element.querySelector("canvas");
  const pen = canvas.getContext("2d");
  Object.assign(pen, { lineWidth: 18, lineCap: "round", strokeStyle: "black", fillStyle: "white" });
  const wipe = () => pen.fillRect(0, 0, canvas.width, canvas.height);

  usePen(canvas.parentNode, {
    stroke(from, to) {
      pen.beginPath();
      pen.moveTo(from[0] * canvas.width, from[1] * canvas.height);
      pen.lineTo(to[0] * canvas.width + 0.01, to[1] * canvas.height); // a line of no length leaves no dot
      pen.stroke();
    },
    lift: () => setOwn("drawing", { preview: canvas.toDataURL("image/png") }),
  });
  element.querySelector("button").onclick = () => {
    wipe();
    setOwn("drawing", null);
  };
  wipe();
  if (own.drawing) {
    const earlier = Object.assign(new Image(), { src: own.drawing.preview, onload: () => pen.drawImage(earlier, 0, 0) });
  }
}
