// The visitor's upload and drawing. The browser keeps them, with the pixels that Python prepared for each model.
import { secondsToSend } from "./files.js";
import { notify } from "./notices.js";
import { EDITION, Refusal, ask } from "./server.js";
import { store, stored } from "./storage.js";
import { change } from "./view.js";

const listeners = [];
const lastGood = { upload: stored("upload"), drawing: stored("drawing") };

// Each is null, or { preview, name, crop, file, prepared, edition }. A reload loses the file, so the preview stands in.
export const own = { ...lastGood };

export function onOwn(listener) {
  listeners.push(listener);
  listener();
}

function keep(source, picture) {
  own[source] = picture;
  if (!picture || picture.preview) store(source, picture && { ...picture, file: undefined });
  for (const listener of listeners) listener();
}

export function setOwn(source, picture) {
  keep(source, picture && { ...picture, prepared: undefined, edition: undefined });
  change({ picture: source });
}

export const fileOf = async (picture) => picture.file ?? (await fetch(picture.preview)).blob();

async function prepare(source, seconds) {
  const picture = own[source];
  const file = await fileOf(picture);
  const query = `crop=${JSON.stringify(picture.crop ?? null)}${picture.preview ? "" : "&preview"}`;
  try {
    const outcome = await ask(`picture?${query}`, file, seconds + secondsToSend(file.size));
    if (own[source] === picture) keep(source, (lastGood[source] = { ...picture, ...outcome, edition: EDITION }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(error.message);
    if (own[source] === picture) keep(source, lastGood[source]?.edition === EDITION ? lastGood[source] : null);
  }
}

// A view state as the server needs it: with its own picture, if it shows one.
export async function withOwnPicture(state, seconds) {
  const source = state.picture;
  if (!Object.hasOwn(own, source)) return state;
  while (own[source] && own[source].edition !== EDITION) await prepare(source, seconds);
  const { prepared, name = "", crop } = own[source] ?? {};
  return { ...state, own: prepared?.[state.model] && { ...prepared[state.model], name, cropped: Boolean(crop) } };
}
