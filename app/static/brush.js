// Paints on a grid of bits, which Python turns into a mask for the model's own size.
function useBrush(surface, grid) {
  const RADIUS = 2.2;
  const state = document.body.dataset;

  function stroke(from, to) {
    const digits = [...(state.erased || "0".repeat(grid ** 2 / 4))].map((digit) => parseInt(digit, 16));
    for (let along = 0; along <= grid; along++) {
      const [x, y] = from.map((start, axis) => grid * (start + ((to[axis] - start) * along) / grid) - 0.5);
      for (let cell = 0; cell < grid ** 2; cell++) {
        if (Math.hypot((cell % grid) - x, Math.floor(cell / grid) - y) <= RADIUS) digits[cell >> 2] |= 8 >> cell % 4;
      }
    }
    const erased = digits.map((digit) => digit.toString(16)).join("");
    if (erased !== state.erased) document.dispatchEvent(new CustomEvent("ask-erased", { detail: erased }));
  }

  const isOn = () => state.pattern === "brush";
  const follow = () => (surface.tabIndex = isOn() ? 0 : -1);
  new MutationObserver(follow).observe(document.body, { attributeFilter: ["data-pattern"] });
  follow();
  usePen(surface, { stroke, isOn });
}

