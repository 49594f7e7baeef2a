// A file that is chosen, dropped, pasted or taken with the camera.
import { openCamera } from "./camera.js";
import { useCrop } from "./crop.js";
import { copyOf, onFilesChosen } from "./files.js";
import { useFullSize } from "./full_size.js";
import { notify } from "./notices.js";
import { onOwn, own, setOwn } from "./own.js";

async function take([file]) {
  try {
    if (file) setOwn("upload", { name: file.name, file: await copyOf(file) });
  } catch (error) {
    notify(error.message);
  }
}

export function watchForPastes() {
  const takeFrom = (event, { files }) => {
    if (files.length) event.preventDefault();
    if (!document.querySelector("dialog[open]")) take(files);
  };
  document.addEventListener("paste", (event) => takeFrom(event, event.clipboardData));
  document.addEventListener("drop", (event) => takeFrom(event, event.dataTransfer));
  document.addEventListener("dragover", (event) => event.preventDefault());
}

export function mountUpload(element) {
  onFilesChosen(element.querySelector("input"), take);
  element.querySelector(".use-camera").onclick = () => openCamera(take);
  useFullSize(element.querySelector(".full-size"), element.querySelector("dialog"));
  const showCrop = useCrop(element.querySelector(".crop"), (crop) => setOwn("upload", { ...own.upload, crop }));
  onOwn(() => showCrop(own.upload));
}
