// Keeps the result up with the view state: one request at a time, always for the newest state.
// Whenever the result is for an older state, the page says so.
import { currentSecret, sendClasses } from "./classes.js";
import { notify } from "./notices.js";
import { withOwnPicture } from "./own.js";
import { wantParts } from "./parts.js";
import { Refusal, ask, beforeRetrying, patience } from "./server.js";
import { adopt, onView, view } from "./view.js";

const LATE_MILLISECONDS = 450;
const WAIT_MILLISECONDS = 250;
const listeners = [];
let shown, running, lateTimer;

export let frame;

// A listener may return a promise, for when its drawing is done.
export function onFrame(listener) {
  listeners.push(listener);
  if (frame) listener(frame);
}

function setStatus(status) {
  clearTimeout(lateTimer);
  document.body.dataset.status = status;
  if (status === "asking") lateTimer = setTimeout(setStatus, LATE_MILLISECONDS, "late");
}

export async function asRequest(state, seconds) {
  return { ...(await withOwnPicture(state, seconds)), taught: currentSecret() };
}

// While a model loads or learns, each frame brings its progress.
async function waitForTheModel(seconds) {
  shown = undefined;
  setStatus("waiting");
  if (frame.wait.needsPictures) await sendClasses(seconds);
  else await new Promise((resolve) => setTimeout(resolve, WAIT_MILLISECONDS));
}

async function showNext(seconds) {
  const sent = view;
  const request = await asRequest(sent, seconds);
  frame = await ask("frame", request, seconds);
  if (view === sent) {
    adopt((shown = frame.view), frame.query);
    frame.notices.forEach(notify);
  }
  wantParts(frame.parts, { ...frame.view, own: request.own, taught: request.taught });
  await Promise.all(listeners.map(async (listener) => listener(frame))).catch(reportError);
  if (frame.isPartial) shown = undefined; // the playground trains one more round for each request
  if (frame.wait?.askAgain) await waitForTheModel(seconds);
}

async function keepUp() {
  if (running || shown === view) return;
  running = true;
  for (let failures = 0; shown !== view; ) {
    if (!failures) setStatus("asking");
    try {
      await showNext(patience(failures));
      failures = 0;
    } catch (error) {
      if (error instanceof Refusal) notify(error.message);
      failures++;
      setStatus("lost");
      await beforeRetrying();
    }
  }
  running = false;
  setStatus("current");
}

export const startFrames = () => onView(keepUp);
