// Saves the file that Python sends.
watch("value", () => {
  if (!props.value) return;
  const { name, content } = JSON.parse(props.value);
  const file = new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))]);
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  trigger("saved");
});
