// The Sweep tab: the points that have arrived and the slider's own, put into Python's empty chart.
import { part, partNames } from "./parts.js";
import { marked } from "./plots.js";

const [SIGN_HEIGHT, NAME_HEIGHTS] = [1.08, [1.19, 1.29]]; // names take turns, because answers change fast near 100%
const SIGN_ROOM = 1.5; // in percent missing

export function sweepChart({ chart, point: now }) {
  const others = partNames("sweep").map(part).filter((point) => point && point.missing !== now.missing);
  const points = [...others, now].sort((one, other) => one.missing - other.missing);
  const x = points.map(({ missing }) => missing);
  const lines = now.heights.map((_, line) => ({ ...chart.data[line], x, y: points.map(({ heights }) => heights[line]) }));

  const signed = points.filter((point) => point === now || Math.abs(point.missing - now.missing) > SIGN_ROOM);
  const isNew = (point, place) => point.name !== points[place - 1]?.name && point.missing < 100; // at 100 it is blind
  const named = points.filter((point, place) => point === now || isNew(point, place));
  const labels = {
    ...chart.data.at(-1),
    x: [...signed, ...named].map(({ missing }) => missing),
    y: [...signed.map(() => SIGN_HEIGHT), ...named.map((_, turn) => NAME_HEIGHTS[turn % 2])],
    text: [...signed.map(({ sign }) => sign), ...named.map((point) => (point === now ? `<b>${point.name}</b>` : point.name))],
  };
  return marked({ ...chart, data: [...lines, labels] }, now.missing);
}
