// Hands a pasted picture to an upload box, so that it takes the same path as a chosen file.
document.addEventListener("paste", (event) => {
  const input = document.querySelector("#paste input[type=file]");
  const [file] = event.clipboardData.files;
  if (!input || !file) return;
  event.preventDefault();
  const transfer = new DataTransfer();
  transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
});
