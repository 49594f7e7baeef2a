// Shows the open lesson, and keeps the address bar and the Share menu at the query that Python computed.
const ADDRESS_MILLISECONDS = 400; // Safari refuses frequent changes
const [teach, language, link, copy] = [".teach", ".language", "input", ".copy"].map((name) => element.querySelector(name));
const state = document.body.dataset;
let addressed = state.query;
let addressTimer;

function showLesson() {
  teach.value = state.lesson ? "" : "1";
  teach.setAttribute("aria-expanded", Boolean(state.lesson));
  for (const lesson of element.querySelectorAll(".lesson")) {
    lesson.hidden = lesson.dataset.number !== state.lesson;
    if (lesson.hidden) lesson.querySelector("details").open = false;
  }
}

function showLanguage() {
  const other = state.lang === "zh" ? ["en", "en", "English"] : ["zh", "zh-Hans", "中文"];
  [language.value, language.lang, language.textContent] = other;
}

function showLink() {
  const address = Object.assign(new URL(location), { search: state.query ?? "", hash: "" });
  const shared = new URL(address);
  if (props.host && ["127.0.0.1", "localhost", "0.0.0.0"].includes(shared.hostname)) shared.hostname = props.host;
  if (link.value !== shared.href) copy.classList.remove("done");
  link.value = shared.href;

  addressed ??= state.query; // the opening frame must not replace a link that is still to be read
  clearTimeout(addressTimer);
  if (addressed === state.query) return;
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (name.startsWith("__")) address.searchParams.set(name, value); // Gradio's and a Space's own
  }
  addressTimer = setTimeout(() => {
    addressed = state.query;
    history.replaceState(null, "", address);
  }, ADDRESS_MILLISECONDS);
}

copy.onclick = () => {
  link.select();
  copy.classList.toggle("done", document.execCommand("copy")); // navigator.clipboard needs HTTPS, which a room lacks
};
for (const [name, show] of Object.entries({ lesson: showLesson, lang: showLanguage, query: showLink })) {
  new MutationObserver(show).observe(document.body, { attributeFilter: [`data-${name}`] });
  show();
}
