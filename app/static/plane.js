// Draws the playground's square. Python gives every place as shares of its sides.
import { drawPanel } from "./panels.js";

const CORNERS = [12, 4, 3]; // of each class's mark, so that colour is not all that tells them apart

export function usePlane(surface) {
  const [map, canvas] = surface.querySelectorAll("canvas");
  const pen = canvas.getContext("2d");
  let plane, side, em, style;

  function trace(lines, colour, width, opacity = 1) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width * em, globalAlpha: opacity });
    pen.beginPath();
    for (const line of lines) line.forEach(([x, y], place) => pen[place ? "lineTo" : "moveTo"](side * x, side * y));
    pen.stroke();
  }

  const around = ([x, y], radius, angle) => [x + (radius * em * Math.sin(angle)) / side, y - (radius * em * Math.cos(angle)) / side];
  const outline = (centre, radius, corners) =>
    Array.from({ length: corners + 1 }, (_, corner) => around(centre, radius, (2 * Math.PI * corner) / corners));

  function marks(centres, colour, radius, corners) {
    trace(centres.map((centre) => outline(centre, radius, corners)), style.backgroundColor, 0.12);
    pen.fillStyle = colour;
    pen.fill();
  }

  function barbs([tail, head]) {
    const back = Math.atan2(tail[0] - head[0], head[1] - tail[1]);
    const length = Math.min(0.3, (Math.hypot(tail[0] - head[0], tail[1] - head[1]) * side) / em / 2);
    return [around(head, length, back - 0.5), head, around(head, length, back + 0.5)];
  }

  function draw() {
    if (!plane || !side) return;
    const { arrows = [], borders = [], sectors = [], trajectories = {}, outliers, points, colours, probe } = plane;
    drawPanel(map, plane.map);
    canvas.width = canvas.height = side;
    trace([...arrows, ...arrows.map(barbs)], style.color, 0.07, 0.4);
    pen.setLineDash([0.4 * em, 0.4 * em]);
    trace(borders, style.color, 0.09, 0.7);
    pen.setLineDash([]);
    const crosses = outliers.flatMap((place) => [1, 3].map((eighth) => [0, 4].map((half) => around(place, 0.2, ((eighth + half) * Math.PI) / 4))));
    trace(crosses, style.getPropertyValue("--unfamiliar"), 0.08, 0.7);
    points.forEach((places, label) => marks(places, colours[label], label ? 0.34 : 0.27, CORNERS[label]));
    for (const [colour, lines] of Object.entries(trajectories)) {
      trace(lines, colour, 0.08, 0.55);
      trace(lines.map((line) => outline(line.at(-1), 0.15, 8)), colour, 0.1);
    }
    Object.assign(pen, { font: `700 ${1.3 * em}px ${style.fontFamily}`, textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { fillStyle: style.color, globalAlpha: 1 });
    for (const [name, [x, y]] of sectors) pen.fillText(name, side * x, side * y);
    trace([outline(probe, 0.6, 24)], style.backgroundColor, 0.4);
    trace([outline(probe, 0.6, 24)], style.color, 0.2);
  }

  new ResizeObserver(([{ contentRect }]) => {
    style = getComputedStyle(surface);
    [side, em] = [Math.round(contentRect.width * devicePixelRatio), parseFloat(style.fontSize) * devicePixelRatio];
    draw();
  }).observe(surface);

  return (next) => draw((plane = next));
}
