// The dialog in which a visitor names classes and gives them pictures.
import { openCamera } from "./camera.js";
import { classes, classesChanged, currentSecret, newClass, teach } from "./classes.js";
import { copyOf, download, onFilesChosen, secondsToSend } from "./files.js";
import { asRequest, onFrame } from "./frames.js";
import { notify } from "./notices.js";
import { Refusal, ask } from "./server.js";
import { view } from "./view.js";
import { keepWorded, word } from "./words.js";

const FEWEST_CLASSES = 2;
const SECONDS = 30;

export function mountTeach(element, props) {
  const find = (selector) => element.querySelector(selector);
  const [dialog, blankClass] = [find("dialog"), find("template").content.firstElementChild];
  let adding = 0; // pictures on their way

  function showButtons() {
    find(".start").disabled = adding > 0 || dialog.dataset.state === "learning";
    find(".add-class").disabled = classes.length >= props.classes;
    for (const button of dialog.querySelectorAll(".remove")) button.disabled = classes.length <= FEWEST_CLASSES;
  }

  async function addPicture(taught, file) {
    try {
      const picture = await ask("example", await copyOf(file), SECONDS + secondsToSend(file.size));
      if (taught.pictures.length < props.most) taught.pictures.push(picture);
    } catch (error) {
      notify(`${file.name}: ${error instanceof Refusal ? error.message : word("It did not reach the server: add it again.")}`);
    }
  }

  function addSection(taught) {
    const section = blankClass.cloneNode(true);
    const part = (selector) => section.querySelector(selector);
    const count = () => `${taught.pictures.length} / ${props.most}`;

    function thumbnail(src, place) {
      const button = Object.assign(document.createElement("button"), { type: "button", title: word("Remove this picture") });
      button.append(Object.assign(new Image(), { src, alt: button.title }));
      button.onclick = () => {
        taught.pictures.splice(place, 1);
        classesChanged();
        showPictures();
      };
      return button;
    }

    function showPictures() {
      part(".pictures").replaceChildren(...taught.pictures.map(thumbnail));
      part(".count").textContent = count();
      showButtons();
    }

    async function take(files) {
      const room = props.most - taught.pictures.length;
      if (files.length > room) notify(word("A class takes at most {count} pictures. The rest were left out.", { count: props.most }));
      adding++;
      showButtons();
      for (const file of files.slice(0, room)) {
        await addPicture(taught, file);
        classesChanged();
        showPictures();
      }
      adding--;
      showButtons();
    }

    keepWorded(section);
    Object.assign(part("[type=text]"), { value: taught.name }).oninput = ({ target }) => {
      taught.name = target.value;
      classesChanged();
    };
    onFilesChosen(part("[type=file]"), take);
    section.ondrop = (event) => take([...event.dataTransfer.files]);
    part(".use-camera").onclick = () => openCamera(take, count);
    part(".remove").onclick = () => {
      if (taught.pictures.length && !confirm(word("Remove this class and its pictures?"))) return;
      classes.splice(classes.indexOf(taught), 1);
      section.remove();
      classesChanged();
      showButtons();
    };
    find(".classes").append(section);
    showPictures();
    return section;
  }

  classes.forEach(addSection);
  find(".add-class").onclick = () => {
    classes.push(newClass());
    addSection(classes.at(-1)).querySelector("input").focus();
    classesChanged();
  };
  find(".open").onclick = () => dialog.showModal();
  find(".start").onclick = teach;
  find(".download").onclick = ({ currentTarget }) => download(currentTarget, (seconds) => asRequest(view, seconds));
  for (const button of dialog.querySelectorAll(".close")) button.onclick = () => dialog.close();
  // Choosing the model by pointer opens the dialog, if there is nothing to try yet. The arrow keys only pass by.
  document.addEventListener("click", ({ target, detail }) => {
    const isChosen = detail > 0 && target.closest?.("#model label")?.querySelector("[value=taught]");
    if (isChosen && !dialog.open && !currentSecret()) dialog.showModal();
  });

  onFrame(({ wait, taught, texts }) => {
    dialog.dataset.state = taught ? "ready" : wait?.askAgain ? "learning" : "untaught";
    wait?.progress ? (find("progress").value = wait.progress) : find("progress").removeAttribute("value");
    find(".outcome").textContent = taught?.join("\n") ?? (wait && currentSecret() ? texts.sentence : "");
    showButtons();
  });
}
