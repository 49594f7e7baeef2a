// The Compare tab. The view's own model comes with the frame, and its rivals as parts.
import { earlierPart, part, partNames } from "./parts.js";

function made(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function card({ title, verdict, answer, word, heights, counts, accuracy, budget }, isCurrent) {
  const bars = heights.map((height, bin) => {
    const bar = made("i", "", made("span", "", counts[bin] || ""));
    bar.style.height = `${100 * height}%`;
    return bar;
  });
  const article = made(
    "article",
    isCurrent ? "" : "waiting",
    made("h3", "", title),
    made("p", "answer", isCurrent ? answer : "…"),
    made("p", "word", isCurrent ? word : ""),
    made("div", "bins", ...(isCurrent ? bars : [])),
    made("p", "note ends", made("span", "", "0"), made("span", "", "100%")),
    made("p", "note", accuracy),
    Object.assign(made("p", "note", budget), { title: budget }),
  );
  article.dataset.verdict = isCurrent ? verdict : "none";
  return article;
}

export function drawCompare(panel, { entry, leftOut }) {
  panel.querySelector(".left-out").textContent = leftOut;
  const rivals = partNames("compare").filter(earlierPart);
  const cards = rivals.map((name) => card(earlierPart(name), Boolean(part(name))));
  panel.querySelector(".rivals").replaceChildren(card(entry, true), ...cards);
}
