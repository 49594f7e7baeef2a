// Carries one value between Python and the buttons that ask for it, wherever on the page they are.
const name = props.relayed;

function show() {
  document.body.dataset[name] = props.value;
  for (const button of document.querySelectorAll(`[data-ask=${name}][aria-pressed]`)) {
    button.setAttribute("aria-pressed", button.value === props.value);
  }
}

function ask(value) {
  props.value = value;
  show();
  trigger("input");
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest?.(`[data-ask=${name}]`);
  if (button) ask(button.value);
});
document.addEventListener(`ask-${name}`, ({ detail }) => ask(detail));
document.addEventListener("mounted", show);
watch("value", show);
show();
