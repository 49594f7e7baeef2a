// Plays the trajectories that Python placed on the map. Between two solver steps, a dot moves in a straight line.
export function useAnimate(panel, plot) {
  const WHOLE_MILLISECONDS = 4500;
  const [canvas, slider, toggle, clock] = ["canvas", "input", ".toggle", ".clock"].map((name) => panel.querySelector(name));
  const pen = canvas.getContext("2d");
  let animation, shownStep, request;
  let now = 0;
  const last = () => animation.steps.length - 1;

  function drawMap() {
    const { fontSize, fontFamily, color } = getComputedStyle(canvas);
    [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => side * devicePixelRatio);
    const em = parseFloat(fontSize) * devicePixelRatio;
    const radius = Math.max(em, Math.min(canvas.width / 2 - 5 * em, canvas.height / 2 - 1.6 * em));
    const at = ([x, y]) => [canvas.width / 2 + radius * x, canvas.height / 2 + radius * y];
    const trace = (points) => {
      pen.beginPath();
      points.forEach((point) => pen.lineTo(...at(point)));
      pen.stroke();
    };
    Object.assign(pen, { font: `600 ${em}px ${fontFamily}`, textBaseline: "middle", fillStyle: color, strokeStyle: "#8884" });
    trace([...animation.classes, animation.classes[0]].map(({ place }) => place));
    for (const { name, place } of animation.classes) {
      trace([[0, 0], place]);
      pen.textAlign = Math.abs(place[0]) < 0.1 ? "center" : place[0] > 0 ? "left" : "right";
      pen.fillText(name, ...at(place).map((pixel, axis) => pixel + 0.9 * em * place[axis]));
    }
    for (const [colour, lines] of Object.entries(animation.lines)) {
      Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: em / 12 });
      for (const line of lines) {
        const [from, to] = [line[Math.floor(now)], line[Math.ceil(now)]];
        const head = from.map((start, axis) => start + (to[axis] - start) * (now % 1));
        pen.globalAlpha = 0.4;
        trace([...line.slice(0, Math.floor(now) + 1), head]);
        pen.globalAlpha = 0.85;
        pen.beginPath();
        pen.arc(...at(head), em / 4, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  function seek(time) {
    if (!animation) return;
    now = Math.min(Math.max(time, 0), last());
    drawMap();
    const step = animation.steps[Math.floor(now)];
    if (step === shownStep) return;
    shownStep = step;
    [slider.max, slider.value, clock.textContent] = [last(), Math.floor(now), step.clock];
    return plot({ building: step.histogram });
  }

  function pause(time = now) {
    cancelAnimationFrame(request);
    toggle.dataset.playing = false;
    seek(time);
  }

  function start(from) {
    pause(from);
    toggle.dataset.playing = true;
    let before = performance.now();
    (function advance() {
      const passed = performance.now() - before;
      before += passed;
      seek(now + (last() * passed) / WHOLE_MILLISECONDS);
      if (now < last() && canvas.clientWidth) request = requestAnimationFrame(advance);
      else pause(last());
    })();
  }

  toggle.onclick = () => animation && (toggle.dataset.playing === "true" ? pause() : start(now < last() ? now : 0));
  panel.querySelector(".back").onclick = () => pause(Math.ceil(now) - 1);
  panel.querySelector(".forward").onclick = () => pause(Math.floor(now) + 1);
  slider.oninput = () => pause(slider.valueAsNumber);
  new ResizeObserver(() => seek(now)).observe(canvas);

  return (next) => {
    const [opening, atTheEnd] = [next && !animation, animation && now === last()];
    if (!next) pause();
    animation = next;
    if (opening && !matchMedia("(prefers-reduced-motion)").matches) return start(0);
    return seek(opening || atTheEnd ? Infinity : now);
  };
}

