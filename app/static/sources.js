// The tabs that a picture comes from. The answer is always for the one that is open.
import { change, onView, view } from "./view.js";

const FIRST = { gallery: "0", "test-set": "page-1", upload: "upload", drawing: "drawing" };
const lastPicked = new Map();

export const sourceOf = (picture) => (/^\d/.test(picture) ? "gallery" : picture.includes("-") ? "test-set" : picture);

export function showSource(source) {
  if (view.picture && sourceOf(view.picture) === source) return;
  change({ picture: lastPicked.get(`${source} ${view.model}`) ?? FIRST[source] });
}

export const showModel = (model) => change({ model, picture: FIRST[sourceOf(view.picture ?? "0")] });

onView(() => view.picture && lastPicked.set(`${sourceOf(view.picture)} ${view.model}`, view.picture));
