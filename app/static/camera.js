// The camera. Browsers lend it only to HTTPS and to localhost; elsewhere a phone's own camera dialog does the job.
import { onFilesChosen } from "./files.js";
import { notify } from "./notices.js";
import { word } from "./words.js";

let dialog, video, phoneDialog, take, describe;
let isRefused = false;

// `onPictures` is given a list of files. With `describeSoFar`, the camera stays open for more.
export async function openCamera(onPictures, describeSoFar) {
  [take, describe] = [onPictures, describeSoFar];
  if (!navigator.mediaDevices || isRefused) return phoneDialog.click();
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
    stop();
    video.srcObject = stream;
  } catch {
    isRefused = true;
    return notify(word("The browser did not lend a camera. Press the button again to use your device’s own dialog."));
  }
  dialog.querySelector(".count").textContent = describe?.() ?? "";
  dialog.showModal();
}

function stop() {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  dialog.querySelector(".shutter").disabled = true;
}

// The central square, which is what the dialog shows and what a model sees.
async function shoot() {
  const side = Math.min(video.videoWidth, video.videoHeight);
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d").drawImage(video, (side - video.videoWidth) / 2, (side - video.videoHeight) / 2);
  if (!describe) dialog.close();
  const picture = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.92));
  await take([new File([picture], word("Camera"))]);
  dialog.querySelector(".count").textContent = describe?.() ?? "";
}

export function mountCamera(element) {
  [dialog, video, phoneDialog] = ["dialog", "video", "input"].map((name) => element.querySelector(name));
  video.onplaying = () => (dialog.querySelector(".shutter").disabled = false);
  dialog.querySelector(".shutter").onclick = shoot;
  dialog.querySelector(".close").onclick = () => dialog.close();
  dialog.onclose = stop;
  onFilesChosen(phoneDialog, (files) => take(files));
}
