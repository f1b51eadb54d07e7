import { api, changed } from "./api.js";
import { WATTS, chart } from "./chart.js";
import { TAG, steps, titleOf, who } from "./claims.js";
import { form, grid, numberField, selectField, throttled, tick, valuesOf } from "./forms.js";
import { card, el, fill, note, toast, update } from "./parts.js";
import { number, span, t, typed, watts } from "./texts.js";

const spans = (minutes) => minutes.map((count) => [String(count * 60), span(count * 60)]);
const wattsField = (label) => numberField({ label, unit: "W", min: 0.1, max: 1_000_000, required: true });

function why(step) {
  const reason = step.idle ? t("why-idle") : !step.room ? t("no-room") : t(step.occupied ? "why-occupied" : "why-empty", { room: step.room });
  return `${reason} · ${t("discomfort")} ${number(step.cost)}`;
}

/** What the new request would do to one that is running. */
function meeting(running, asked) {
  const outranks = running.kind === asked.kind ? running.requested_watts >= asked.watts : running.kind === "reduce";
  const key = running.tag === TAG ? "meets-replaces" : outranks ? "meets-waits" : "meets-outranks";
  return el("p.notice", t(key, { request: titleOf(running), who: who(running.tag) }));
}

function limitForm() {
  const fields = {
    watts: wattsField(t("limit-watts")),
    window: selectField({ label: t("limit-counts"), hint: t("limit-counts-hint") }, [["", t("limit-moment")], ...[15, 60].map((count) => [String(count), t("limit-mean", { window: span(count * 60) })])]),
    duration: selectField({ label: t("for") }, [["", t("until-ended")], ...spans([60, 240, 720, 1440])]),
  };
  const [peak, earlier] = [tick(t("limit-peak"), { disabled: true }), el("div")];
  fields.window.input.addEventListener("input", ({ target }) => (peak.input.disabled = !target.value));
  async function submit() {
    const values = valuesOf(fields);
    if (!values) return;
    toast((await api("limit", "PUT", { ...values, follow_peak: Boolean(values.window) && peak.input.checked, tag: TAG })).message);
    changed();
  }
  const meets = (limit) => el("p.notice", t(limit.tag === TAG ? "meets-replaces" : "meets-limit", { request: titleOf(limit), who: who(limit.tag) }));
  return {
    node: card(t("limit-new"), note(t("limit-about")), form(submit, grid(Object.values(fields)), peak.node, earlier, el("div", el("button", t("limit-set"))))),
    follow: (status) => update(earlier, status.limits.map(meets)),
  };
}

export async function plan(page) {
  const fields = {
    kind: selectField({ label: t("plan-kind") }, [["reduce", t("plan-reduce")], ["increase", t("plan-increase")]]),
    watts: wattsField(t("plan-watts")),
    duration: selectField({ label: t("for") }, spans([15, 30, 60, 120, 240]), "3600"),
  };
  const slider = el("input", { type: "range", min: 1, "aria-label": t("plan-slider") });
  const [result, apply] = [el("div.stack", { "aria-live": "polite" }), el("button.main", t("apply"))];
  const plot = chart(t("curve"), { label: () => t("plan-watts"), value: watts, axis: { space: 70, values: (_, ticks) => ticks.map(WATTS.tick) } }, [{ value: (value) => number(value, 0) }], 180);
  /** The request that the preview is for, and the preview's digest. */
  let [shown, latest] = [null, 0];

  async function preview(notice) {
    const [turn, asked] = [++latest, valuesOf(fields, true)];
    const answer = asked && (await api("plans", "POST", { ...asked, tag: TAG }).catch((error) => ({ message: error.message, steps: [] })));
    const { events = [] } = await api("status").catch(() => ({}));
    if (turn !== latest) return;
    shown = answer?.steps.length ? { asked: JSON.stringify(asked), digest: answer.digest } : null;
    apply.ariaDisabled = !shown;
    fill(result, notice && el("p.notice", notice), answer && [
      events.filter((event) => event.state !== "scheduled").map((event) => meeting(event, asked)), el("p", answer.message), steps(answer.steps, why),
    ]);
  }

  async function load() {
    const { points } = await api(`plans/curve?kind=${fields.kind.input.value}`);
    plot.draw(points.map((point) => point.watts), [{ label: t("discomfort"), colour: "accent", filled: true, values: points.map((point) => point.cost) }]);
    slider.max = Math.max(Math.floor(points.at(-1)?.watts ?? 0), 1);
    slider.value = Math.ceil(slider.max / 3);
    fields.watts.show(slider.value);
    await preview();
  }

  async function submit() {
    const asked = valuesOf(fields);
    if (!asked) return;
    if (shown?.asked !== JSON.stringify(asked)) return preview();
    try {
      const { message } = await api("events", "POST", { ...asked, tag: TAG, digest: shown.digest });
      [shown, apply.ariaDisabled] = [null, true];
      latest++;
      fill(result, el("p.doing", message), el("a", { href: "#now" }, t("see-requests")));
    } catch (error) {
      if (error.status !== 409) throw error;
      await preview(error.message);
    }
  }

  const soon = throttled(preview);
  const inputs = form(submit, grid(Object.values(fields)), slider, result, el("div", apply));
  inputs.addEventListener("input", ({ target }) => {
    if (target === fields.kind.input) return load().catch((error) => toast(error.message));
    if (target === slider) fields.watts.show(typed(slider.valueAsNumber));
    else slider.value = fields.watts.value() ?? slider.value;
    return soon();
  });
  const limit = limitForm();
  page.append(el("div.split", el("div", card(t("plan-new"), note(t("plan-about")), inputs)), el("div.stack", limit.node, card(t("curve"), plot.node, el("p.hint", t("curve-about"))))));
  await load();
  return limit.follow;
}
