// The lessons, the language, and the Share menu.
import { reveal } from "./controls.js";
import { download } from "./files.js";
import { asRequest, frame, onFrame } from "./frames.js";
import { own } from "./own.js";
import { ask, post } from "./server.js";
import { change, onView, view, visit } from "./view.js";

const SECONDS = 10;

function useLessons(element) {
  const toggle = element.querySelector(".lessons-toggle");
  let shownLesson;
  let isOpen = false; // opening the list changes nothing until a lesson is picked

  function show() {
    isOpen ||= Boolean(view.lesson);
    toggle.setAttribute("aria-expanded", isOpen);
    document.body.dataset.lessons = isOpen;
    for (const button of element.querySelectorAll(".steps button")) {
      button.setAttribute("aria-pressed", button.value === view.lesson);
      if (button.value === view.lesson && button.value !== shownLesson) reveal(button);
    }
    shownLesson = view.lesson;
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

function useInvitation(menu) {
  const [link, embed, code] = [".link input", ".embed input", ".code img"].map((name) => menu.querySelector(name));
  let asked;

  async function invite() {
    const address = Object.assign(new URL(location), { search: frame?.query ?? "", hash: "" }).href;
    if (!frame || !menu.matches(":popover-open") || address === asked) return;
    menu.querySelector(".own").hidden = !Object.hasOwn(own, frame.view.picture);
    menu.querySelector(".taught").hidden = frame.view.model !== "taught";
    show({});
    const invitation = await ask("invitation", (asked = address), SECONDS).catch(() => ({ link: address }));
    if (address !== asked) return;
    show(invitation);
    if (!invitation.code) asked = undefined; // to be tried again
  }

  function show(invitation) {
    [link.value, embed.value, code.src] = [invitation.link ?? "", invitation.embed ?? "", invitation.code ?? "data:,"];
    menu.querySelector(".local").hidden = !invitation.isLocal;
    for (const button of menu.querySelectorAll(".copy")) button.classList.remove("done");
  }

  onFrame(() => void invite());
  menu.addEventListener("toggle", invite);
  code.parentNode.onclick = () => menu.classList.toggle("large-code");
  for (const button of menu.querySelectorAll(".copy")) {
    button.onclick = () => {
      button.previousElementSibling.select();
      button.classList.toggle("done", document.execCommand("copy")); // navigator.clipboard needs HTTPS, which a room lacks
    };
  }
}

export function mountHeader(element) {
  const menu = element.querySelector("#sharing");
  useLessons(element);
  useLanguage(element.querySelector(".language"));
  useInvitation(menu);
  menu.ontoggle = ({ newState }) => newState === "open" && post("expect-download", {}, 60).catch(() => {});
  for (const button of menu.querySelectorAll(".download")) button.onclick = () => download(button, (seconds) => asRequest(view, seconds));
}
