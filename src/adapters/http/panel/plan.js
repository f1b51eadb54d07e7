import { draw } from "./chart.js";
import { SOURCES, api, card, el, field, fill, level, select, table, toast, watts } from "./parts.js";

const DURATIONS = [["900", "15 minutes"], ["1800", "30 minutes"], ["3600", "1 hour"], ["7200", "2 hours"], ["14400", "4 hours"]];

function why(step) {
  if (step.idle) return "Idle, and held down so that it can't start";
  if (!step.room) return "In no room";
  return step.occupied ? `${step.room} counts as occupied, and no other plan disturbs less` : `Nobody is in ${step.room}`;
}

export async function plan(page) {
  const [chart, result] = [el("div.chart"), el("div.stack", { "aria-live": "polite" })];
  let [curve, latest] = [[], 0];
  const fields = () => ({ kind: kind.value, watts: amount.value, duration: duration.value, tag: "panel" });

  async function preview() {
    const turn = ++latest;
    const points = curve.map((point) => [point.watts, point.cost]);
    draw(chart, { title: "Discomfort against watts", points, from: 0, to: Number(slider.max), across: watts, place: amount.valueAsNumber || null });
    const answer = await api("plans", "POST", fields()).catch((error) => ({ message: error.message, steps: [] }));
    if (turn !== latest) return;
    apply.disabled = answer.steps.length === 0;
    fill(result, el("p", answer.message), answer.steps.length > 0 && table(["Load", "#Change", "#Watts", "#Cost"], answer.steps.map((step) => [
      [step.name, el("div.quiet", `${why(step)}. Watts: ${SOURCES[step.source]}.`)],
      `${level(step.from)} → ${level(step.to)}`, watts(step.watts), String(step.cost),
    ])));
  }

  // A slider moves faster than plans may be asked for.
  let waiting;
  const soon = () => (waiting ??= setTimeout(() => ((waiting = null), preview()), 60));

  async function load() {
    curve = (await api(`plans/curve?kind=${kind.value}`)).points;
    slider.max = Math.max(Math.floor(curve.at(-1)?.watts ?? 0), 1);
    amount.value = slider.value = Math.ceil(slider.max / 3);
    await preview();
  }

  async function onsubmit(event) {
    event.preventDefault();
    toast((await api("events", "POST", fields())).message);
    location.hash = "now";
  }

  const kind = select({ onchange: load }, [["reduce", "Reduce"], ["increase", "Increase"]]);
  const amount = el("input", { type: "number", min: 0.1, max: 1000000, step: "any", required: true, oninput: () => ((slider.value = amount.value), soon()) });
  const slider = el("input", { type: "range", min: 1, "aria-label": "Watts, as a slider", oninput: () => ((amount.value = slider.value), soon()) });
  const duration = select({}, DURATIONS, "3600");
  const apply = el("button.main", "Apply");
  page.append(el("div.split",
    card("Make a plan", el("form.stack", { onsubmit }, el("div.row.fields", field("Consumption", kind), field("Watts", amount), field("For", duration), apply), slider), result),
    el("div", card("Discomfort against watts", chart, el("p.quiet", "Each step up is the least that those watts can cost. Empty rooms come first.")))));
  await load();
}
