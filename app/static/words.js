// Keeps the templates' words in the view's language. Python words all that a frame brings.
import { onView, view } from "./view.js";

const english = new Map(); // by text node or attribute
let [translations, language] = [{}, undefined];

export function word(template, values = {}) {
  const translated = translations[view.lang]?.[template] ?? template;
  return translated.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function reword() {
  language = view.lang;
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  for (const [node, text] of english) {
    node.nodeValue = translations[language]?.[text.trim().replace(/\s+/g, " ")] ?? text;
  }
}

// To be called while the element holds only its template.
export function keepWorded(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [...element.querySelectorAll("*")].flatMap((each) =>
    ["aria-label", "title", "alt", "placeholder"].map((name) => each.getAttributeNode(name)).filter(Boolean),
  );
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) english.set(node, node.nodeValue);
  reword();
}

export function useTranslations(byLanguage) {
  translations = byLanguage;
  reword();
  onView(() => view.lang && view.lang !== language && reword());
}
