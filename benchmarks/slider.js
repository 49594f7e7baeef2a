// Moves the slider through `percents`, and returns the milliseconds from each move until it was painted.
async ({ stock, percents }) => {
  const slider = document.querySelector("#missing input[type=range]");
  const images = () => [...document.querySelectorAll(".panel img")];
  const plots = () => [...document.querySelectorAll(".js-plotly-plot")];
  const isShown = (percent, imageBefore) =>
    stock
      ? images()[1].src !== imageBefore &&
        images().every((image) => image.complete) &&
        plots().filter((plot) => plot.layout?.meta === percent).length === 3
      : Number(new URLSearchParams(document.querySelector(".result").dataset.drawn).get("missing")) === percent;

  const times = [];
  for (const percent of percents) {
    const imageBefore = images()[1]?.src;
    const start = performance.now();
    slider.value = percent;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    do {
      await new Promise(requestAnimationFrame);
      if (performance.now() - start > 20000) throw new Error(`${percent}% was never shown`);
    } while (!isShown(percent, imageBefore));
    await new Promise((resolve) => setTimeout(resolve)); // runs after that frame's paint
    times.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return times;
}
