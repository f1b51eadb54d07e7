import { el, fill } from "./parts.js";

const [LEFT, BOTTOM, TOP] = [52, 22, 10];

/** Round values from at or below `least` to at or above `most`. */
function ticks(least, most) {
  const rough = Math.max(most - least, 4) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const [first, last] = [Math.floor(least / step), Math.max(Math.ceil(most / step), 1)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** Draws `[x, y]` points as steps; a null is a gap. `levels` and `place` are dashed lines with a note. */
export function draw(node, { title, points, from, to, across, levels = [], place }) {
  const [width, height] = [node.clientWidth, node.clientHeight];
  const values = [0, ...points.map((point) => point[1] ?? 0), ...levels.map((level) => level[0])];
  const rungs = ticks(Math.min(...values), Math.max(...values));
  const x = (value) => LEFT + ((value - from) / (to - from || 1)) * (width - LEFT);
  const y = (value) => TOP + ((rungs.at(-1) - value) / (rungs.at(-1) - rungs[0])) * (height - TOP - BOTTOM);
  const rule = (kind, value) => el(`line.${kind}`, { x1: LEFT, x2: width, y1: y(value), y2: y(value) });
  const path = points.map(([at, value], index) => {
    if (value == null) return "";
    return points[index - 1]?.[1] == null ? `M${x(at)} ${y(value)}` : `V${y(value)}H${x(at)}`;
  });
  fill(node, el("svg", { width, height, role: "img", "aria-label": title },
    rungs.map((rung) => [rule("grid", rung), el("text", { x: LEFT - 8, y: y(rung) + 4, "text-anchor": "end" }, rung.toLocaleString())]),
    ["start", "middle", "end"].map((anchor, index) => {
      const at = from + ((to - from) * index) / 2;
      return el("text", { x: x(at), y: height - 2, "text-anchor": anchor }, across(at));
    }),
    levels.map(([value, note]) => [rule("mark", value), el("text.note", { x: LEFT + 4, y: y(value) - 5 }, note)]),
    place != null && place <= to && el("line.mark", { x1: x(place), x2: x(place), y1: TOP, y2: height - BOTTOM }),
    el("path.line", { d: path.join("") })));
}
