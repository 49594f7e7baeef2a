// Gradio calls `mount` for each of our templates as it appears. One in a closed tab or fold appears late.
import { mountCamera } from "./camera.js";
import { mountControls, showControls } from "./controls.js";
import { limitFiles } from "./files.js";
import { mountHeader } from "./header.js";
import { mountNotices } from "./notices.js";
import { mountPad } from "./pad.js";
import { mountResult } from "./result.js";
import { mountTeach } from "./teach.js";
import { mountTiles } from "./tiles.js";
import { mountUpload, watchForPastes } from "./upload.js";
import { keepWorded, useTranslations } from "./words.js";

export { componentUpdates, showControls } from "./controls.js";

function mountPage(element, props, trigger) {
  const { components, translations, mostBytes } = JSON.parse(props.settings);
  useTranslations(translations);
  mountNotices(element);
  mountControls(components, () => trigger("input"));
  limitFiles(mostBytes);
  watchForPastes();
}

// On a small screen, steps 1 and 2 show only their main control until they are unfolded.
function mountHeading(element) {
  element.querySelector(".unfold").onclick = ({ currentTarget: button }) => (button.ariaExpanded = button.ariaExpanded !== "true");
}

const BEHAVIOURS = {
  camera: mountCamera,
  header: mountHeader,
  heading: mountHeading,
  notices: mountPage,
  pad: mountPad,
  result: mountResult,
  teach: mountTeach,
  tiles: mountTiles,
  upload: mountUpload,
};

export function mount(name, element, props, trigger) {
  keepWorded(element);
  BEHAVIOURS[name]?.(element, props, trigger);
  element.querySelector(".until-mounted")?.classList.remove("until-mounted");
  showControls();
}
