// Pixels from app/frames/panels.py.
export function drawPanel(canvas, panel) {
  canvas.width = panel?.width ?? 1; // also clears it
  canvas.height = panel?.height ?? 1;
  if (!panel) return;
  canvas.classList.toggle("sharp", panel.width > 64); // too many pixels to show each as a square
  const [bytes, image] = [atob(panel.rgba), new ImageData(panel.width, panel.height)];
  for (let place = 0; place < bytes.length; place++) image.data[place] = bytes.charCodeAt(place);
  canvas.getContext("2d").putImageData(image, 0, 0);
}
