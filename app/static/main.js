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

const BEHAVIOURS = {
  camera: mountCamera,
  header: mountHeader,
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
