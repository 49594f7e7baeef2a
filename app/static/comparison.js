function drawComparison(panel, entries) {
  const made = (tag, className, ...children) => {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  };
  const cards = entries.map(({ title, verdict, answer, heights, counts, accuracy, budget }) => {
    const bars = heights.map((height, bin) => {
      const bar = made("i", "", made("span", "", counts[bin] || ""));
      bar.style.height = `${100 * height}%`;
      return bar;
    });
    const card = made(
      "article",
      "",
      made("h3", "", title),
      made("p", "answer", answer),
      made("div", "bins", ...bars),
      made("p", "note ends", made("span", "", "0"), made("span", "", "100%")),
      made("p", "note", accuracy),
      made("p", "note", budget),
    );
    card.dataset.verdict = verdict;
    return card;
  });
  panel.querySelector(".rivals").replaceChildren(...cards);
}

