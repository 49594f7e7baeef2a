// Draws a box over the upload; Python does the cropping.
const WHOLE = [0, 0, 1, 1];
const STEP = 0.05;
const SMALLEST = 0.02;
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };
const within = (value, low, high) => Math.min(Math.max(value, low), high);

export function useCrop(root, onCrop) {
  const [sheet, picture, outline] = [".sheet", "img", ".box"].map((name) => root.querySelector(name));
  let box = WHOLE;
  let anchor = null;

  function draw([left, top, right, bottom]) {
    outline.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  }

  function send(edges) {
    onCrop(edges === WHOLE ? undefined : edges);
  }

  function pointOf(event) {
    const { left, top, width, height } = sheet.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height].map((share) => within(share, 0, 1));
  }

  function draggedTo(event) {
    const [x, y] = pointOf(event);
    return [Math.min(x, anchor[0]), Math.min(y, anchor[1]), Math.max(x, anchor[0]), Math.max(y, anchor[1])];
  }

  sheet.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    sheet.setPointerCapture(event.pointerId);
    anchor = pointOf(event);
  };
  sheet.onpointermove = (event) => {
    if (anchor && event.isPrimary) draw(draggedTo(event));
  };
  sheet.onpointerup = sheet.onpointercancel = (event) => {
    if (!anchor || !event.isPrimary) return;
    const edges = draggedTo(event);
    const isDrag = event.type === "pointerup" && Math.min(edges[2] - edges[0], edges[3] - edges[1]) >= SMALLEST;
    anchor = null;
    isDrag ? send(edges) : draw(box);
  };
  sheet.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [across, down] = ARROWS[event.key].map((step, axis) => {
      const [start, end] = [box[axis], box[axis + 2]];
      const move = within(step, event.shiftKey ? start + SMALLEST - end : -start, 1 - end);
      return [event.shiftKey ? start : start + move, end + move].map((share) => within(share, 0, 1));
    });
    send([across[0], down[0], across[1], down[1]]);
  };
  root.querySelector("button").onclick = () => send(WHOLE);

  return (upload) => {
    root.hidden = !upload?.preview;
    if (upload?.preview && picture.src !== upload.preview) picture.src = upload.preview;
    draw((box = upload?.crop ?? WHOLE));
  };
}
