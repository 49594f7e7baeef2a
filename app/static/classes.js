// The classes that the visitor teaches, with their pictures. The browser keeps them; the server may forget the model.
import { secondsToSend } from "./files.js";
import { notify } from "./notices.js";
import { Refusal, post } from "./server.js";
import { store, stored } from "./storage.js";
import { change } from "./view.js";
import { word } from "./words.js";

export const newClass = () => ({ name: "", pictures: [] });
export const classes = stored("classes") ?? [newClass(), newClass()];

// The secret names the model to the server. It is empty unless the classes are as they were taught.
let { secret = "", replaces } = stored("secrets") ?? {};
export const currentSecret = () => secret;

function setSecret(next) {
  [secret, replaces] = [next, secret || replaces];
  store("secrets", { secret, replaces });
}

export function classesChanged() {
  if (!store("classes", classes)) notify(word("The browser cannot store these pictures, so a reload would lose them."));
  if (!secret) return;
  setSecret("");
  change({});
}

export function teach() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  setSecret([...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  change({ model: "taught", picture: "0" });
}

export async function sendClasses(seconds) {
  const size = classes.flatMap(({ pictures }) => pictures).reduce((sum, picture) => sum + picture.length, 0);
  try {
    if (secret) await post("teach", { secret, replaces, classes }, seconds + secondsToSend(size));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(error.message);
    setSecret("");
  }
}
