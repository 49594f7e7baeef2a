// Runs first in every part, while it holds only its template, and keeps that template's words in the page's language.
{
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [...element.querySelectorAll("*")].flatMap((each) =>
    ["aria-label", "title", "alt"].map((name) => each.getAttributeNode(name)).filter(Boolean),
  );
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const english = nodes.map((node) => node.nodeValue);
  const reword = () =>
    nodes.forEach((node, number) => {
      node.nodeValue = window.phrases?.get(english[number].trim().replace(/\s+/g, " ")) ?? english[number];
    });
  document.addEventListener("reword", reword);
  reword();
  document.dispatchEvent(new Event("mounted"));
}
