// A file that is chosen, dropped or pasted.
import { useCrop } from "./crop.js";
import { notify } from "./notices.js";
import { onOwn, own, setOwn } from "./own.js";
import { word } from "./words.js";

let mostBytes;

async function take(file) {
  if (!file) return;
  if (file.size > mostBytes) return notify(word("The file is larger than {size} MB.", { size: mostBytes / 2 ** 20 }));
  try {
    // A copy, because the file may be gone by the time that it is cropped.
    setOwn("upload", { name: file.name, file: new Blob([await file.arrayBuffer()]) });
  } catch {
    notify(word("The file cannot be read."));
  }
}

export function watchForPastes(limit) {
  mostBytes = limit;
  const takeFrom = (event, { files }) => {
    if (files.length) event.preventDefault();
    take(files[0]);
  };
  document.addEventListener("paste", (event) => takeFrom(event, event.clipboardData));
  document.addEventListener("drop", (event) => takeFrom(event, event.dataTransfer));
  document.addEventListener("dragover", (event) => event.preventDefault());
}

export function mountUpload(element) {
  const input = element.querySelector("input");
  input.onchange = async () => {
    await take(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  };
  if (input.files.length) input.onchange(); // chosen before this ran
  const showCrop = useCrop(element.querySelector(".crop"), (crop) => setOwn("upload", { ...own.upload, crop }));
  onOwn(() => showCrop(own.upload));
}
