// Paints on a grid of bits, which Python turns into a mask for the model's own size.
import { usePen } from "./pen.js";
import { change, onView, view } from "./view.js";

export function useBrush(surface, grid) {
  const RADIUS = 2.2;

  // The erased cells turn with the picture, so a point on the panel is turned back.
  function upright([x, y]) {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => of((view.rotation * Math.PI) / 180));
    return [0.5 + cos * (x - 0.5) - sin * (y - 0.5), 0.5 + sin * (x - 0.5) + cos * (y - 0.5)];
  }

  function stroke(...ends) {
    const [from, to] = ends.map(upright);
    const digits = [...(view.erased || "0".repeat(grid ** 2 / 4))].map((digit) => parseInt(digit, 16));
    for (let along = 0; along <= grid; along++) {
      const [x, y] = from.map((start, axis) => grid * (start + ((to[axis] - start) * along) / grid) - 0.5);
      for (let cell = 0; cell < grid ** 2; cell++) {
        if (Math.hypot((cell % grid) - x, Math.floor(cell / grid) - y) <= RADIUS) digits[cell >> 2] |= 8 >> cell % 4;
      }
    }
    const erased = digits.map((digit) => digit.toString(16)).join("");
    if (erased !== view.erased) change({ erased });
  }

  const isOn = () => view.pattern === "brush";
  onView(() => (surface.tabIndex = isOn() ? 0 : -1));
  usePen(surface, { stroke, isOn });
}

