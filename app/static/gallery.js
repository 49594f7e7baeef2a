// Runs in gr.HTML, which provides element, props, trigger and watch.
const grid = element.querySelector(".tiles");

function markShown() {
  for (const button of grid.children) {
    button.setAttribute("aria-pressed", button.dataset.key === document.body.dataset.shownTile);
  }
}

function tileButton({ key, caption, stranger, source }) {
  const button = Object.assign(document.createElement("button"), { title: caption, type: "button" });
  button.dataset.key = key;
  button.append(Object.assign(new Image(), { src: source, alt: caption }));
  if (stranger) {
    button.append(Object.assign(document.createElement("span"), { className: "stranger-mark", textContent: "?" }));
  }
  button.onclick = () => {
    props.value = key;
    trigger("input");
  };
  return button;
}

function drawTiles() {
  grid.replaceChildren(...JSON.parse(props.tiles).map(tileButton));
  markShown();
}

new MutationObserver(markShown).observe(document.body, { attributeFilter: ["data-shown-tile"] });
watch("tiles", drawTiles);
drawTiles();
