// Ties the controls to the view state, both ways. A control's field is the id of its Gradio component, or its
// data-field. A button with data-field sets that field to its value.
import { frame, onFrame } from "./frames.js";
import { showModel, showSource, sourceOf } from "./sources.js";
import { change, onView, view } from "./view.js";
import { word } from "./words.js";

const INPUTS = "#controls input:not([type=file], dialog *), :is(input, select)[data-field]";
const SHORT_SEEDS = 100_000; // easy to read out to a class
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
let [components, writing] = [[], false];
let typing; // { box, changes }: the number box in use, and what puts its last good value back
let sentUpdates;

const fieldOf = (input) => input.dataset.field ?? input.closest("[id]:not(input)").id;
const isNumber = (input) => input.type === "number" || input.type === "range";
const isUnfinished = () => Number.isNaN(typing?.box.valueAsNumber);

function read({ target: input, inputType }) {
  if (writing || !input.matches(INPUTS)) return;
  const field = fieldOf(input);
  if (field === "model") return showModel(input.value);
  if (!isNumber(input)) return change({ [field]: input.type === "checkbox" ? input.checked : input.value });

  const [name, value] = field === "test-page" ? ["picture", pageNamed(input.valueAsNumber)] : [field, input.valueAsNumber];
  if (input.type === "number") {
    if (typing?.box !== input) typing = { box: input, changes: { [name]: view[name] } };
    document.body.dataset.unfinished = isUnfinished();
    if (isUnfinished()) return;
    // What is left while a number is being deleted was never meant.
    if (!inputType?.startsWith("delete")) typing.changes = { [name]: value };
  }
  change({ [name]: value });
}

const pageNamed = (number) => `page-${Math.min(Math.max(Math.round(number), 1), 1e6)}`;

function finishTyping() {
  const changes = isUnfinished() && typing.changes;
  typing = undefined;
  document.body.dataset.unfinished = false;
  if (changes) change(changes);
}

function write(input, value) {
  if (input.type === "radio") return input.value === value && !input.checked && input.click();
  if (input.type === "checkbox") return input.checked !== value && input.click();
  if (input === typing?.box && isUnfinished()) return;
  // Gradio moves its own slider to follow its box, and a slider cannot hold every number.
  if (input.type === "range" && !input.dataset.field) return;
  if (isNumber(input) ? input.valueAsNumber === value : input.value === value) return;
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// On a small screen, a row of buttons scrolls sideways.
export function reveal(button) {
  const [own, row] = [button, button.parentNode].map((each) => each.getBoundingClientRect());
  if (own.left < row.left || own.right > row.right) button.parentNode.scrollLeft += own.left - row.left - (row.width - own.width) / 2;
}

// A lesson or a link may have set a control that is folded away.
function unfoldWhatIsInUse() {
  const inUse = { noise: view.noise, switches: view.noise || view.repair === false, shifting: view.rotation || view.blur };
  for (const [id, isInUse] of Object.entries(inUse)) {
    const control = document.getElementById(id);
    if (!isInUse || !control || control.dataset.inUse) continue;
    control.dataset.inUse = true;
    control.querySelector(".label-wrap:not(.open)")?.click();
  }
}

export function showControls() {
  const isComplete = view === frame?.view;
  writing = true;
  for (const input of document.querySelectorAll(INPUTS)) {
    const field = fieldOf(input);
    const value = view[field] ?? (isComplete ? frame.controls[field]?.value : undefined);
    if (value !== undefined && field !== "strangers") write(input, value);
  }
  if (view.picture) document.querySelector(`[data-tab-id=${sourceOf(view.picture)}]:not(.selected)`)?.click();
  unfoldWhatIsInUse();
  writing = false;
  for (const button of document.querySelectorAll("button[data-field][aria-pressed]")) {
    const isPressed = String(button.value === view[button.dataset.field]);
    if (button.ariaPressed === isPressed) continue;
    button.ariaPressed = isPressed;
    if (isPressed === "true") reveal(button);
  }
  Object.assign(document.body.dataset, { pattern: view.pattern, model: view.model, open: view.tab });
}

// What only Gradio can change in its components: their words, and a slider's maximum.
const wantedUpdates = () =>
  components.map(({ words, control, choices }) => ({
    ...Object.fromEntries(Object.entries(words).map(([property, english]) => [property, word(english)])),
    ...(choices && { choices: choices.map(([title, name, isWorded]) => [isWorded ? word(title) : title, name]) }),
    ...(frame?.controls[control]?.maximum > 1 && { maximum: frame.controls[control].maximum }),
  }));

export const componentUpdates = () => wantedUpdates().map((update) => ({ __type__: "update", ...update }));

function click({ target }) {
  // The controls scroll on their own, so a fold that opens may lie out of sight.
  const fold = target.closest?.("#controls .label-wrap")?.parentNode;
  if (fold) setTimeout(() => fold.scrollIntoView({ block: "nearest" }), 150);
  if (writing) return;
  const [button, tab] = ["button[data-field]", "[data-tab-id]"].map((selector) => target.closest?.(selector));
  if (tab) showSource(tab.dataset.tabId);
  if (button) change({ [button.dataset.field]: button.value });
  if (target.closest?.("#new-draw")) change({ seed: Math.floor(Math.random() * SHORT_SEEDS) });
}

// Gradio gives each radio button a group of its own, in which the arrow keys have nowhere to go.
function moveAmongModels(event) {
  const radios = [...document.querySelectorAll("#model input")];
  if (!radios.includes(event.target) || !(event.key in ARROWS)) return;
  event.preventDefault();
  const next = radios.at((radios.indexOf(event.target) + ARROWS[event.key]) % radios.length);
  next.focus();
  next.click();
}

export function mountControls(gradioComponents, requestUpdates) {
  components = gradioComponents;
  document.addEventListener("input", read);
  document.addEventListener("click", click);
  document.addEventListener("focusout", finishTyping);
  document.addEventListener("pointerdown", ({ target }) => target !== typing?.box && finishTyping());
  document.addEventListener("keydown", (event) => (event.key === "Enter" ? finishTyping() : moveAmongModels(event)));

  function show() {
    showControls();
    const updates = JSON.stringify(wantedUpdates());
    if (updates !== sentUpdates) requestUpdates();
    sentUpdates = updates;
    document.body.dataset.paged = frame?.controls["test-page"].maximum > 1;
  }
  onView(show);
  onFrame(show);
  // A fold's or a tab's controls are made when it first opens.
  const later = () => requestAnimationFrame(showControls); // once Gradio has given them their own first values
  new MutationObserver(later).observe(document.querySelector("#controls"), { childList: true, subtree: true });
}
