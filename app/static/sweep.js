// The Sweep tab: the points that have arrived and the slider's own, put into Python's empty chart.
import { part, partNames } from "./parts.js";
import { marked } from "./plots.js";

const [SIGN_HEIGHT, NAME_HEIGHTS] = [1.08, [1.19, 1.29]]; // names take turns, because answers change fast near 100%
const SIGN_ROOM = 0.014; // as a share of the axis

export function sweepChart({ chart, point: now }) {
  const others = partNames("sweep").map(part).filter((point) => point && point.level !== now.level);
  const points = [...others, now].sort((one, other) => one.level - other.level);
  const x = points.map(({ level }) => level);
  const lines = now.heights.map((_, line) => ({ ...chart.data[line], x, y: points.map(({ heights }) => heights[line]) }));

  const [low, high] = chart.layout.xaxis.range;
  const signed = points.filter((point) => point === now || Math.abs(point.level - now.level) > SIGN_ROOM * (high - low));
  const isNew = (point, place) => point.name !== points[place - 1]?.name && !point.isBlind;
  const named = points.filter((point, place) => point === now || isNew(point, place));
  const labels = {
    ...chart.data.at(-1),
    x: [...signed, ...named].map(({ level }) => level),
    y: [...signed.map(() => SIGN_HEIGHT), ...named.map((_, turn) => NAME_HEIGHTS[turn % 2])],
    text: [...signed.map(({ sign }) => sign), ...named.map((point) => (point === now ? `<b>${point.name}</b>` : point.name))],
  };
  return marked({ ...chart, data: [...lines, labels] }, now.level);
}
