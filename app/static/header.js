// The lessons, the language, and the Share menu.
import { onFrame } from "./frames.js";
import { notify } from "./notices.js";
import { own, withOwnPicture } from "./own.js";
import { Refusal, post } from "./server.js";
import { change, onView, view, visit } from "./view.js";
import { word } from "./words.js";

const DOWNLOAD_SECONDS = 120;

function useLessons(element) {
  const toggle = element.querySelector(".lessons-toggle");
  let isOpen = false; // opening the list changes nothing until a lesson is picked

  function show() {
    isOpen ||= Boolean(view.lesson);
    toggle.setAttribute("aria-expanded", isOpen);
    document.body.dataset.lessons = isOpen;
    for (const button of element.querySelectorAll(".steps button")) {
      button.setAttribute("aria-pressed", button.value === view.lesson);
    }
    for (const lesson of element.querySelectorAll(".lesson")) {
      lesson.hidden = !isOpen || lesson.dataset.number !== (view.lesson ?? "");
      if (lesson.hidden) lesson.querySelector("details")?.removeAttribute("open");
    }
  }

  toggle.onclick = () => {
    isOpen = !isOpen;
    view.lesson ? change({ lesson: "" }) : show();
  };
  for (const button of element.querySelectorAll(".steps button")) {
    button.onclick = () => visit({ lesson: button.value, lang: view.lang });
  }
  onView(show);
}

function useLanguage(button) {
  onView(() => {
    const [code, tag, name] = view.lang === "zh" ? ["en", "en", "English"] : ["zh", "zh-Hans", "中文"];
    if (button.value !== code) Object.assign(button, { value: code, lang: tag, textContent: name });
  });
}

function useLink(menu, roomHost) {
  const [link, copy] = ["input", ".copy"].map((name) => menu.querySelector(name));
  onFrame((frame) => {
    const shared = Object.assign(new URL(location), { search: frame.query, hash: "" });
    if (roomHost && ["127.0.0.1", "localhost", "0.0.0.0"].includes(shared.hostname)) shared.hostname = roomHost;
    if (link.value !== shared.href) copy.classList.remove("done");
    link.value = shared.href;
    menu.querySelector(".own").hidden = !Object.hasOwn(own, frame.view.picture);
  });
  copy.onclick = () => {
    link.select();
    copy.classList.toggle("done", document.execCommand("copy")); // navigator.clipboard needs HTTPS, which a room lacks
  };
}

async function download(button) {
  if (button.ariaBusy) return;
  button.ariaBusy = true;
  try {
    const state = await withOwnPicture(view, DOWNLOAD_SECONDS);
    const response = await post(`download/${button.value}`, state, DOWNLOAD_SECONDS);
    const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    notify(error instanceof Refusal ? error.message : word("The download failed: check the connection, and try again."));
  }
  button.ariaBusy = null;
}

export function mountHeader(element, props) {
  const menu = element.querySelector("#sharing");
  useLessons(element);
  useLanguage(element.querySelector(".language"));
  useLink(menu, props.host);
  menu.ontoggle = ({ newState }) => newState === "open" && post("expect-download", {}, DOWNLOAD_SECONDS).catch(() => {});
  for (const button of menu.querySelectorAll(".download")) button.onclick = () => download(button);
}
