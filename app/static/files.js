// Files on their way in from the visitor, and out to them.
import { notify } from "./notices.js";
import { Refusal, post } from "./server.js";
import { word } from "./words.js";

const DOWNLOAD_SECONDS = 120;
const SLOWEST_BYTES_A_SECOND = 50_000;
let mostBytes;

export const limitFiles = (limit) => (mostBytes = limit);

export const secondsToSend = (bytes) => bytes / SLOWEST_BYTES_A_SECOND;

// A copy, because the file may be gone by the time that it is needed again.
export async function copyOf(file) {
  if (file.size > mostBytes) throw new Refusal(word("The file is larger than {size} MB.", { size: mostBytes / 2 ** 20 }));
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Refusal(word("The file cannot be read."));
  }
}

export function onFilesChosen(input, take) {
  input.onchange = async () => {
    await take([...input.files]);
    input.value = ""; // so that the same file can be chosen again
  };
  if (input.files.length) input.onchange(); // chosen before this ran
}

// The button's value is the kind of file. It looks busy until the file has come.
export async function download(button, getState) {
  if (button.ariaBusy) return;
  button.ariaBusy = true;
  try {
    const response = await post(`download/${button.value}`, await getState(DOWNLOAD_SECONDS), DOWNLOAD_SECONDS);
    const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    notify(error instanceof Refusal ? error.message : word("The download failed: check the connection, and try again."));
  }
  button.ariaBusy = null;
}
