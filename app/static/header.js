// The lessons, the language, and the Share menu.
import { download } from "./files.js";
import { asRequest, onFrame } from "./frames.js";
import { own } from "./own.js";
import { post } from "./server.js";
import { change, onView, view, visit } from "./view.js";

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
    menu.querySelector(".taught").hidden = frame.view.model !== "taught";
  });
  copy.onclick = () => {
    link.select();
    copy.classList.toggle("done", document.execCommand("copy")); // navigator.clipboard needs HTTPS, which a room lacks
  };
}

export function mountHeader(element, props) {
  const menu = element.querySelector("#sharing");
  useLessons(element);
  useLanguage(element.querySelector(".language"));
  useLink(menu, props.host);
  menu.ontoggle = ({ newState }) => newState === "open" && post("expect-download", {}, 60).catch(() => {});
  for (const button of menu.querySelectorAll(".download")) button.onclick = () => download(button, (seconds) => asRequest(view, seconds));
}
