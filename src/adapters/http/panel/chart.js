// Charts, drawn by uPlot in the page's colours.

import { el } from "./parts.js";
import { clock, moment, number, t, watts, written } from "./texts.js";

const HOUR = 3.6e6;
const STEPS = [...[1, 2, 5, 10, 15, 30].map((count) => count * 6e4), ...[1, 2, 3, 6, 12, 24, 48, 168].map((count) => count * HOUR)];

/** A canvas can't read CSS variables. */
function colourOf(name, node) {
  node.style.color = `var(--${name})`;
  const colour = getComputedStyle(node).color;
  node.style.color = "";
  return colour;
}

/** Ticks on the home's whole hours and days, which need not be the browser's. */
function timeTicks(_, axis, from, to, step) {
  const local = Date.parse(`${written(from, {}, "sv").replace(" ", "T")}Z`);
  const ticks = [];
  for (let at = from - (from % 1000) + step - (local % step); at <= to; at += step) ticks.push(at);
  return ticks;
}

export const TIME = {
  label: () => t("chart-time"),
  value: moment,
  axis: { space: 70, incrs: STEPS, splits: timeTicks, values: (_, ticks, axis, space, step) => ticks.map((at) => (step < 24 * HOUR ? clock(at) : written(at, { day: "numeric", month: "short" }))) },
};

export const WATTS = { value: watts, tick: (value) => (Math.abs(value) < 1000 ? watts(value) : `${number(value / 1000)}\u00a0kW`) };

/**
 * `across` describes the x axis, and `scales` the left axis and perhaps the right. `draw` takes the x values, and series
 * with `label`, `values`, `colour` and perhaps `scale`, `filled`, `stepped` and `dashed`.
 */
export function chart(title, across, scales, height = 220) {
  const node = el("div.chart", { role: "group", "aria-label": title });
  let plot, look;
  new ResizeObserver(() => node.isConnected && plot?.setSize({ width: node.clientWidth, height })).observe(node);

  function create(series) {
    const [quiet, line] = ["quiet", "line"].map((name) => colourOf(name, node));
    const axis = { stroke: quiet, font: `12px ${getComputedStyle(node).fontFamily}`, grid: { stroke: line, width: 1 }, ticks: { show: false } };
    const fromZero = { range: (_, least, most) => uPlot.rangeNum(Math.min(least ?? 0, 0), Math.max(most ?? 1, 0.01), 0.08, true) };
    const shown = (format) => (_, value) => (value == null ? "–" : format(value));
    const vertical = (scale, at) => ({ ...axis, scale: `y${at}`, side: at ? 1 : 3, size: 56, gap: 2, grid: { ...axis.grid, show: !at }, values: (_, ticks) => ticks.map(scale.tick ?? scale.value) });
    return new uPlot({
      width: node.clientWidth,
      height,
      padding: [10, scales.length > 1 ? 0 : 16, 0, 0],
      cursor: { y: false, drag: { x: false }, points: { size: 7 } },
      scales: { x: { time: false }, y0: fromZero, y1: fromZero },
      axes: [{ ...axis, size: 28, grid: { show: false }, ...across.axis }, ...scales.map(vertical)],
      series: [{ label: across.label(), value: shown(across.value) }, ...series.map(({ label, colour, scale = 0, filled, stepped, dashed }) => {
        const stroke = colourOf(colour, node);
        return {
          label, stroke, scale: `y${scale}`, width: filled ? 1.5 : 2, value: shown(scales[scale].value), points: { show: false }, dash: dashed ? [6, 4] : undefined,
          fill: filled ? stroke.replace("rgb", "rgba").replace(")", ", 0.22)") : undefined, ...(stepped && { paths: uPlot.paths.stepped({ align: 1 }) }),
        };
      })],
    }, [], node);
  }

  function draw(xs, series) {
    const next = JSON.stringify([colourOf("line", node), series.map((own) => own.label)]);
    if (next !== look) {
      plot?.destroy();
      [plot, look] = [create(series), next];
    }
    plot.setData([xs, ...series.map((own) => own.values)]);
  }
  return { node, draw };
}
