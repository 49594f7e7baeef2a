// A pen for a mouse, a finger or the keyboard. Points are shares of the surface's sides.
export function usePen(surface, { stroke, lift = () => {}, isOn = () => true }) {
  const STEP = 1 / 24;
  const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };
  let last = null;
  let cursor = [0.5, 0.5];

  function moveTo(event) {
    const { left, top, width, height } = surface.getBoundingClientRect();
    const point = [(event.clientX - left) / width, (event.clientY - top) / height];
    stroke(last ?? point, point);
    last = point;
  }

  surface.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0 || !isOn()) return;
    surface.setPointerCapture(event.pointerId);
    moveTo(event);
  };
  surface.onpointermove = (event) => {
    if (last && event.isPrimary) moveTo(event);
  };
  surface.onpointerup = surface.onpointercancel = (event) => {
    if (!last || !event.isPrimary) return;
    last = null;
    lift();
  };
  surface.onkeydown = (event) => {
    if (!isOn() || !(event.key === " " || event.key in ARROWS)) return;
    event.preventDefault();
    const from = cursor;
    if (event.key === " ") surface.classList.toggle("down");
    else cursor = cursor.map((share, axis) => Math.min(Math.max(share + ARROWS[event.key][axis], 0), 1));
    surface.style.setProperty("--cursor-x", `${100 * cursor[0]}%`);
    surface.style.setProperty("--cursor-y", `${100 * cursor[1]}%`);
    if (!surface.classList.contains("down")) return;
    stroke(from, cursor);
    lift();
  };
  surface.onblur = () => surface.classList.remove("down");
}

