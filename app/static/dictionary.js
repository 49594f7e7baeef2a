// Hands the phrases that Python sends to words.js.
function publish() {
  const { language, phrases } = JSON.parse(props.value);
  window.phrases = new Map(Object.entries(phrases));
  document.documentElement.lang = language === "zh" ? "zh-Hans" : language;
  document.dispatchEvent(new Event("reword"));
}

watch("value", publish);
publish();
