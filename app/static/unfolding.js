// The controls scroll on their own, so a fold that opens may lie out of sight.
document.addEventListener("click", ({ target }) => {
  const fold = target.closest?.("#controls .label-wrap")?.parentNode;
  if (fold) setTimeout(() => fold.scrollIntoView({ block: "nearest" }), 150);
});
