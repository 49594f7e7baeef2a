// The view state: all that the visitor has chosen. Each entry of the browser's history has its own.
// It may lack fields, or hold a number that is out of range. Python completes it, and each frame brings the outcome.
import { store, stored } from "./storage.js";

const ADDRESS_MILLISECONDS = 400; // Safari refuses frequent changes
const listeners = [];
let entry, addressTimer, address;

export let view; // replaced, never changed in place

export function onView(listener) {
  listeners.push(listener);
  listener();
}

function become(next) {
  store(entry, (view = next));
  for (const listener of listeners) listener();
}

export const change = (changes) => become({ ...view, ...changes });

// The Back button returns to the view before it.
export function visit(next) {
  writeAddress();
  history.pushState({ entry: (entry = newEntry()) }, "");
  become(next);
}

export function adopt(completed, query) {
  address = Object.assign(new URL(location), { search: query, hash: "" });
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name.startsWith("__")) address.searchParams.set(name, value); // Gradio's and a Space's own
  }
  addressTimer ??= setTimeout(writeAddress, ADDRESS_MILLISECONDS);
  become(completed);
}

function writeAddress() {
  clearTimeout(addressTimer);
  if (address) history.replaceState({ entry }, "", address);
  addressTimer = address = undefined;
}

const newEntry = () => `view-${Math.random().toString(36).slice(2)}`;

function openEntry() {
  address = undefined;
  history.replaceState({ entry: (entry = history.state?.entry ?? newEntry()) }, "");
  become(stored(entry) ?? { link: location.search });
}

addEventListener("popstate", openEntry);
openEntry();
