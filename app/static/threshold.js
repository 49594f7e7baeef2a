// The Results tab. Python has counted the images beyond every threshold; the slider picks one count.
function useResults(panel, plot) {
  const [strangers, score] = panel.querySelectorAll("select");
  const [slider, typed] = panel.querySelectorAll("input");
  const write = (name, text) => (panel.querySelector(`[data-measured=${name}]`).textContent = text);
  let results;

  function drawDetection() {
    const { layouts, familiar, strangers: sets } = results.detection;
    const sides = [familiar[score.value], sets[strangers.selectedIndex][score.value]];
    const bin = Math.round(slider.valueAsNumber / slider.step);
    write("familiar", sides[0].flagged[bin]);
    write("strangers", sides[1].flagged[bin]);
    return plot({ detection: marked({ data: sides.map(({ bars }) => bars), layout: layouts[score.value] }, slider.valueAsNumber) });
  }

  strangers.onchange = score.onchange = drawDetection;
  slider.oninput = () => {
    typed.value = slider.value;
    drawDetection();
  };
  typed.oninput = () => {
    if (typed.value !== "") slider.value = typed.value;
    drawDetection();
  };
  typed.onchange = () => (typed.value = slider.value);

  return (next) => {
    if (!next || next.key === results?.key) return;
    const { accuracy, detection } = (results = next);
    Object.assign(panel.dataset, { accuracy: !!accuracy, detection: !!detection, published: !!accuracy?.published });
    if (accuracy) {
      write("note", accuracy.note);
      plot({ accuracy: accuracy.chart });
    }
    if (!detection) return;
    strangers.replaceChildren(...detection.strangers.map(({ name }) => new Option(name)));
    slider.value = typed.value = detection.threshold;
    drawDetection();
  };
}

