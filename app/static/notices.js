// Short messages that go away by themselves, or with a click.
const SHOWN_MILLISECONDS = 10_000;
const list = Object.assign(document.createElement("div"), { className: "notices", role: "alert" });
let home = document.body;

export function notify(text) {
  [...list.children].find((notice) => notice.textContent === text)?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: text });
  notice.onclick = () => notice.remove();
  list.append(notice);
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? home).append(list); // an open dialog covers all else
  setTimeout(() => notice.remove(), SHOWN_MILLISECONDS);
}

export const mountNotices = (element) => (home = element).append(list);
