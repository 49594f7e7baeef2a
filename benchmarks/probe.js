// Presses the playground at each of `places`, and returns the milliseconds from each until it was painted.
async (places) => {
  const [surface, result] = [".plane .surface", ".result"].map((name) => document.querySelector(name));
  const { left, top, width, height } = surface.getBoundingClientRect();
  surface.setPointerCapture = () => {}; // a made-up pointer cannot be captured
  const times = [];
  for (const [x, y] of places) {
    const [before, start] = [result.dataset.drawn, performance.now()];
    const pointer = { clientX: left + x * width, clientY: top + y * height, isPrimary: true };
    for (const type of ["pointerdown", "pointerup"]) surface.dispatchEvent(new PointerEvent(type, pointer));
    do await new Promise(requestAnimationFrame);
    while (result.dataset.drawn === before || document.body.dataset.status !== "current");
    await new Promise((resolve) => setTimeout(resolve)); // runs after that frame's paint
    times.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return times;
}
