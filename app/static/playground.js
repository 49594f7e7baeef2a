// The playground's pen, and its buttons that play the training. Each only changes the view state.
import { notify } from "./notices.js";
import { usePen } from "./pen.js";
import { change, onView, view } from "./view.js";
import { word } from "./words.js";

const ROUND_MILLISECONDS = 450;
const SPACING = 0.04; // between the points that a drag adds, as a share of the side
const LETTERS_FOR_A_POINT = 5; // as in app/state/playgrounds.py

function usePointer(surface, { reach, mostAdded }) {
  let lastAdded;

  function stroke(_, to) {
    const [x, y] = to.map((share) => Math.min(Math.max(share, 0), 1));
    const coordinate = (share) => Number((reach * (2 * share - 1)).toFixed(2));
    if (view.tool === "probe") return change({ probe_x: coordinate(x), probe_y: coordinate(1 - y) });
    if (lastAdded && Math.hypot(x - lastAdded[0], y - lastAdded[1]) < SPACING) return;
    if (view.added.length >= mostAdded * LETTERS_FOR_A_POINT) return notify(word("You can add at most {count} points.", { count: mostAdded }));
    lastAdded = [x, y];
    const bytes = lastAdded.map((share) => Math.round(255 * share).toString(16).padStart(2, "0"));
    change({ added: view.added + view.tool + bytes.join("") });
  }

  usePen(surface, { stroke, lift: () => (lastAdded = undefined), isOn: () => Boolean(view.tool) });
}

function usePlayer(panel, last) {
  const toggle = panel.querySelector(".toggle");
  const seek = (rounds) => change({ rounds: Math.min(Math.max(rounds, 0), last) });
  let timer;

  function pause() {
    clearInterval(timer);
    toggle.dataset.playing = false;
  }

  function play() {
    toggle.dataset.playing = true;
    if (view.rounds === last) seek(0);
    timer = setInterval(() => {
      if (document.body.dataset.status === "current") seek(view.rounds + 1);
      if (view.rounds === last) pause();
    }, ROUND_MILLISECONDS);
  }

  toggle.onclick = () => (toggle.dataset.playing === "true" ? pause() : play());
  for (const [name, step] of Object.entries({ ".back": -1, ".forward": 1 })) {
    panel.querySelector(name).onclick = () => pause(seek(view.rounds + step));
  }
  panel.querySelector("[data-field=rounds]").addEventListener("pointerdown", pause);
  onView(() => view.tab !== "how" && pause());
}

export function usePlayground(panel, props) {
  usePointer(panel.querySelector(".surface"), props);
  usePlayer(panel, props.rounds);
  panel.querySelector(".undo").onclick = () => change({ added: view.added.slice(0, -LETTERS_FOR_A_POINT) });
}
