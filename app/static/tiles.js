// A grid of pictures to pick from: the gallery, or a page of the test set.
import { reveal } from "./controls.js";
import { onFrame } from "./frames.js";
import { onPart, part } from "./parts.js";
import { view } from "./view.js";

function tileButton({ name, caption, stranger, source }) {
  const button = Object.assign(document.createElement("button"), { title: caption, type: "button", value: name });
  button.dataset.field = "picture";
  button.setAttribute("aria-pressed", name === view.picture);
  button.append(Object.assign(new Image(), { src: source, alt: caption }));
  if (stranger) {
    button.append(Object.assign(document.createElement("span"), { className: "stranger-mark", textContent: "?" }));
  }
  return button;
}

export function mountTiles(element, props) {
  const grid = element.querySelector(".tiles");
  let drawn;

  function draw() {
    const tiles = part(props.part);
    grid.inert = !tiles; // they are another model's, until these arrive
    if (!tiles || tiles === drawn) return;
    grid.replaceChildren(...(drawn = tiles).map(tileButton));
    grid.dataset.count = tiles.length;
    grid.querySelectorAll("[aria-pressed=true]").forEach(reveal);
  }

  onFrame(draw);
  onPart(draw);
}
