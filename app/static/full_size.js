// The dialog that repairs the upload at its own size.
import { secondsToSend } from "./files.js";
import { fileOf, own } from "./own.js";
import { Refusal, ask } from "./server.js";
import { view } from "./view.js";
import { word } from "./words.js";

const SECONDS = 180;

export function useFullSize(button, dialog) {
  let latest;
  dialog.querySelector(".close").onclick = () => dialog.close();
  button.onclick = async () => {
    const query = (latest = new URLSearchParams({ view: JSON.stringify(view), crop: JSON.stringify(own.upload.crop ?? null) }));
    const show = (state, note) => {
      dialog.dataset.state = state;
      dialog.querySelector(".size").textContent = note;
    };
    show("working", word("Working it out…"));
    dialog.showModal();
    try {
      const file = await fileOf(own.upload);
      const outcome = await ask(`full-size?${query}`, file, SECONDS + secondsToSend(file.size));
      if (query !== latest) return;
      for (const image of dialog.querySelectorAll("img")) {
        image.src = outcome[image.dataset.outcome];
        image.nextElementSibling?.setAttribute("href", image.src);
      }
      show("ready", outcome.note);
    } catch (error) {
      const cause = error instanceof Refusal ? error.message : word("The download failed: check the connection, and try again.");
      if (query === latest) show("failed", cause);
    }
  };
}
