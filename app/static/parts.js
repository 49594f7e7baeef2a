// Fetches the parts that a frame lists (app/frames/parts.py). The slow ones wait until the controls rest.
import { ask, beforeRetrying, patience } from "./server.js";

const REST_MILLISECONDS = 300;
const AT_ONCE = 2;
const TILES = ["gallery", "test-set"];
const [held, asked, listeners] = [new Map(), new Set(), []];
let [keys, state, resting, failures] = [{}, {}, false, 0];
let restTimer;

// Undefined unless it belongs to the frame that is shown.
export const part = (name) => (held.has(name) && held.get(name).key === keys[name] ? held.get(name).content : undefined);

export const partNames = (prefix) => Object.keys(keys).filter((name) => name.startsWith(prefix));

// What was last fetched under that name, to show dimmed while its successor is on the way.
export const earlierPart = (name) => held.get(name)?.content;

export const onPart = (listener) => listeners.push(listener);

export function wantParts(frameKeys, frameState) {
  resting = frameState.tab !== state.tab; // a tab that was just opened need not wait
  [keys, state] = [frameKeys, frameState];
  clearTimeout(restTimer);
  restTimer = setTimeout(() => {
    resting = true;
    fetchMissing();
  }, REST_MILLISECONDS);
  fetchMissing();
}

function fetchMissing() {
  for (const name of Object.keys(keys)) {
    const isDue = resting || TILES.includes(name);
    if (isDue && part(name) === undefined && !asked.has(name) && asked.size < AT_ONCE) fetchPart(name, keys[name]);
  }
}

async function fetchPart(name, key) {
  asked.add(name);
  try {
    held.set(name, { key, content: await ask(`part/${name}`, state, 2 * patience(failures)) });
    failures = 0;
  } catch {
    failures++;
    await beforeRetrying();
  }
  asked.delete(name);
  fetchMissing();
  for (const listener of listeners) listener(name);
}
