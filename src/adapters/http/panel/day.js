import { api, changed } from "./api.js";
import { TIME, WATTS, chart } from "./chart.js";
import { TAG, claim } from "./claims.js";
import { form, numberField } from "./forms.js";
import { button, card, el, figures, note, tabs, toast, update } from "./parts.js";
import { runForm } from "./run.js";
import { money, soon, span, t, watts } from "./texts.js";

/** The plan is made anew for each answer, so it is fetched only when a claim has changed, or this often. */
const EVERY = 30_000;
const LOAD_COLOURS = 4;

function seriesOf(slots, runs) {
  // The last slot needs its end, or it would have no width.
  const along = (read) => [...slots, slots.at(-1)].map(read);
  const loads = [...new Set(slots.flatMap((slot) => Object.keys(slot.loads)))];
  const price = (isEstimated) => along((slot, at) => (slot.estimated === isEstimated || slots[at - 1]?.estimated === isEstimated ? slot.price : null));
  return [
    { label: t("price"), colour: "text", scale: 1, values: price(false) },
    { label: t("price-estimated"), colour: "quiet", scale: 1, dashed: true, values: price(true) },
    { label: t("solar"), colour: "solar", filled: true, values: along((slot) => slot.solar_watts) },
    { label: t("battery"), colour: "battery", filled: true, values: along((slot) => slot.battery_watts) },
    ...loads.map((id, at) => ({ label: runs.find((run) => run.load === id)?.name ?? id, colour: `load-${at % LOAD_COLOURS}`, filled: true, values: along((slot) => slot.loads[id] ?? 0) })),
    { label: t("other-use"), colour: "grid", values: along((slot) => slot.base_watts) },
  ].filter((own) => own.values.some(Boolean)).map((own) => ({ ...own, stepped: true }));
}

function surplusForm() {
  const leave = numberField({ label: t("surplus-leave"), hint: t("surplus-leave-hint"), unit: "W", min: 0, max: 100_000, placeholder: "0" });
  async function submit() {
    const value = leave.value();
    if (value === undefined) return leave.input.focus();
    toast((await api("surplus", "PUT", { leave: value, tag: TAG })).message);
    changed();
  }
  return card(t("surplus"), note(t("surplus-about")), form(submit, leave.node, el("div", el("button", t("surplus-start")))));
}

export async function day(page) {
  const [summary, standing, about] = [el("div"), el("ul.lined"), el("div")];
  const plot = chart(t("day-plan"), TIME, [WATTS, { value: (value) => `${money(value, plan.currency, 3)}/kWh`, tick: (value) => money(value, plan.currency) }], 280);
  let [plan, fetchedAt, fetchedFor, hours] = [null, 0, null, 24];
  const ranges = tabs(t("range"), [[12, span(43_200)], [24, span(86_400)], [Infinity, t("range-all")]], hours, (chosen) => ((hours = chosen), changed()));
  const editor = await runForm();
  page.append(
    el("section.card", el("div.row", el("h2.grow", t("day-plan")), ranges), summary, plot.node, about),
    el("div.split.even", el("div.stack", card(t("runs"), standing), surplusForm()), editor.node));

  return async (status) => {
    const claims = [...status.runs, ...status.surplus];
    const key = JSON.stringify([...claims, ...status.limits, ...status.events].map(({ id, phase, need, by }) => [id, phase, need, by]));
    if (key !== fetchedFor || Date.now() - fetchedAt > EVERY) [plan, fetchedAt, fetchedFor] = [await api("day-plan"), Date.now(), key];
    update(summary, figures([
      plan.money != null && plan.slots.length > 0 && [t("day-money"), money(plan.money, plan.currency), t("day-money-hint", { end: soon(plan.slots.at(-1).end) })],
      [t("saved"), money(status.saved_money, status.currency), t("saved-hint")],
      [t("month-peak"), watts(status.month_peak_watts), t("month-peak-hint")],
      status.battery_mode && [t("battery"), t(`battery-${status.battery_mode}`), t(`battery-${status.battery_mode}-hint`)],
    ]));
    const change = (run) => run.kind === "run" && button(t("change"), () => editor.edit(run.id), { "data-key": `change-${run.id}`, "aria-description": run.name });
    editor.follow(status.runs);
    update(standing, claims.map((own) => claim(own, status, change(own))), claims.length === 0 && el("li.quiet", t("runs-none")));
    const slots = plan.slots.filter((slot) => Date.parse(slot.start) - Date.parse(plan.slots[0].start) < hours * 3.6e6);
    const series = slots.length ? seriesOf(slots, status.runs) : [];
    update(about, plan.money == null && note(t("no-prices"), " ", el("a", { href: "#loads" }, t("sensors"))), slots.some((slot) => slot.battery_watts) && el("p.hint", t("battery-sign")));
    plot.node.hidden = series.length === 0;
    if (series.length) plot.draw([...slots.map((slot) => slot.start), slots.at(-1).end].map(Date.parse), series);
  };
}
