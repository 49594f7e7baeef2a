// Short messages that go away by themselves, or with a click.
const SHOWN_MILLISECONDS = 10_000;
const list = document.createElement("div");

export function notify(text) {
  [...list.children].find((notice) => notice.textContent === text)?.remove();
  const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: text });
  notice.onclick = () => notice.remove();
  list.append(notice);
  setTimeout(() => notice.remove(), SHOWN_MILLISECONDS);
}

export const mountNotices = (element) => element.querySelector(".notices").append(list);
