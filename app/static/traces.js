// The bars, lines and labels of a Plotly figure as SVG, for charts that follow a slider. Plotly draws their axes,
// but it would take longer over the traces than Python takes over the whole prediction.
const LABEL_GAP = 4;

// From a value on an axis to a pixel between `from` and `to`.
function scale({ range: [low, high], domain = [0, 1] }, from, to) {
  const [start, end] = domain.map((share) => from + share * (to - from));
  return (value) => start + ((value - low) / (high - low)) * (end - start);
}

function bars({ x, y, orientation, marker }, X, Y, gap) {
  const [places, lengths] = orientation === "h" ? [y, x] : [x, y];
  const half = ((places[1] - places[0]) * (1 - gap)) / 2;
  return places.map((place, n) => {
    const [across, along] = [[place - half, place + half], [0, lengths[n]]];
    const [[left, right], [top, bottom]] = orientation === "h" ? [along.map(X), across.map(Y)] : [across.map(X), along.map(Y)];
    return `<path d="M${left} ${top}H${right}V${bottom}H${left}z" fill="${Array.isArray(marker.color) ? marker.color[n] : marker.color}"/>`;
  });
}

// A null starts a new line.
function lines({ x, y, line }, X, Y) {
  const steps = x.map((value, n) => (value === null ? "" : `${n && x[n - 1] !== null ? "L" : "M"}${X(value)} ${Y(y[n])}`));
  return [`<path d="${steps.join("")}" fill="none" stroke="${line.color}" stroke-width="${line.width}"/>`];
}

const whiskers = ({ x, y, error_x }, X, Y) =>
  x.map((end, n) => `<path class="whisker" d="M${X(end)} ${Y(y[n])}H${X(end - error_x.arrayminus[n])}"/>`);

// Python has escaped the text, as Plotly too would read it as HTML.
function labels({ x, y, text, textposition, textfont }, X, Y) {
  const place = textposition === "top center" ? `text-anchor="middle" dy="${-LABEL_GAP}"` : 'text-anchor="end" dy="0.35em"';
  return text.map((words, n) => `<text class="textpoint" x="${X(x[n])}" y="${Y(y[n])}" ${place} font-weight="${textfont.weight}">${words}</text>`);
}

export function tracesAsSvg(traces, layout) {
  const { width, height, margin } = layout;
  const X = scale(layout.xaxis, margin.l, width - margin.r);
  const drawn = traces.flatMap((trace) => {
    const Y = scale(layout[trace.yaxis === "y2" ? "yaxis2" : "yaxis"], height - margin.b, margin.t);
    const draw = trace.type === "bar" ? bars : trace.error_x ? whiskers : trace.text ? labels : lines;
    return draw(trace, X, Y, layout.bargap);
  });
  return drawn.join("");
}
