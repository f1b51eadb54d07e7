// Events, limits, runs and following the surplus, in words.

import { api, changed } from "./api.js";
import { button, chip, deviceIcon, el, icon, note, toast } from "./parts.js";
import { capital, clock, level, money, number, percent, soon, span, t, watts } from "./texts.js";

export const TAG = "panel";

export const who = (tag) => (tag == null ? t("who-untagged") : [TAG, "voice"].includes(tag) ? t(`who-${tag}`) : t("who-tagged", { tag }));

export function titleOf({ kind, requested_watts, name, need, by }) {
  if (kind !== "run") return t(`claim-${kind}`, { watts: watts(requested_watts) });
  const [key, amount] = need.level ? ["level", percent(need.level)] : need.kwh ? ["kwh", number(need.kwh)] : ["duration", span(need.duration)];
  return t(`claim-run-${key}`, { name, amount, by: soon(by) });
}

/** `why` gives a line under a step. */
export const steps = (all, why = () => null) => el("ul.steps", all.map((step) => el("li",
  deviceIcon(step.entity_id),
  el("div.grow", step.name, el("div.hint", why(step))),
  el("div.number", `${step.estimated ? "≈\u00a0" : ""}${watts(step.watts)}`, el("div.hint", `${level(step.from)} → ${level(step.to)}`)))));

export function runFacts(run) {
  // Periods that differ only in their watts are one stretch to a reader.
  const starts = run.periods.filter(({ start }, at) => start !== run.periods[at - 1]?.end);
  const ends = run.periods.filter(({ end }, at) => end !== run.periods[at + 1]?.start);
  const periods = starts.slice(0, 4).map(({ start }, at) => `${soon(start)}–${clock(ends[at].end)}`).join(", ") + (starts.length > 4 ? ", …" : "");
  return [
    run.periods.length > 0 && t("run-periods", { periods }),
    run.money != null && run.periods.length > 0 && t("run-money", { kwh: number(run.kwh), money: money(run.money, run.currency), saving: money(run.saving, run.currency) }),
    run.drawn_kwh > 0 && t("run-drawn", { kwh: number(run.drawn_kwh), money: money(run.paid_money, run.currency) }),
  ];
}

function facts(own, status) {
  if (own.kind === "run") return runFacts(own);
  if (own.kind === "limit") {
    const isMeasured = own.window && own === status.limits.find((other) => other.window) && status.window_average_watts != null;
    return [
      own.window ? t("limit-window", { window: span(own.window * 60) }) : t("limit-always"),
      isMeasured && t("limit-average", { watts: watts(status.window_average_watts) }),
      own.state === "suspended" && t("limit-suspended"),
    ];
  }
  return [own.kind !== "surplus" && own.state === "in_force" && t(own.measured_watts == null ? "event-planned" : "event-measured", { planned: watts(own.planned_watts), measured: watts(own.measured_watts) })];
}

/** One claim with all that it holds, and its end button. `more` are further buttons. */
export function claim(own, status, ...more) {
  const time = own.kind === "run" ? own.daily && t("each-day") : own.state === "scheduled" ? t("from-until", { start: soon(own.starts_at), end: soon(own.ends_at) }) : own.ends_at ? t("until", { end: soon(own.ends_at) }) : t("until-ended");
  const end = async () => (toast((await api(`claims/${own.id}`, "DELETE")).message), changed());
  const needsMeter = ["limit", "surplus"].includes(own.kind);
  return el("li.claim", el("span.badge", own.kind === "run" ? deviceIcon(own.load) : icon(own.kind)), el("div.stack.tight.grow",
    el("div.row", el("div.grow.wide",
      el("strong", titleOf(own)), " ",
      own.kind === "run" ? chip(t(`phase-${own.phase}`)) : chip(t(`state-${own.state}`), own.state === "suspended" && "warn"), " ",
      own.status === "partial" && chip(t("falls-short"), "warn"),
      el("div.quiet", el("bdi", capital(t("asked", { who: who(own.tag) }))), time && ` · ${time}`)),
    el("div.row", more, button(t("end"), end, { "data-key": `end-${own.id}`, "aria-description": titleOf(own) }))),
    facts(own, status).filter(Boolean).map((text) => note(text)),
    needsMeter && status.meter_fault && el("p.fault", t(`meter-${status.meter_fault}`)),
    own.kind !== "run" && own.steps.length > 0 && [steps(own.steps.slice(0, 5)), own.steps.length > 5 && note(t("and-more", { count: own.steps.length - 5 }))]));
}

/** One sentence on what Steward is doing, and why. */
export function doing(status) {
  const { state, event, limit, runs, surplus, next_run, scheduled } = status;
  const running = runs.find((run) => run.phase === "running");
  if (state === "paused" || state === "trial") return t(`banner-${state}`);
  if (event) return t(`doing-${event.kind}`, { watts: watts(event.planned_watts), end: soon(event.ends_at), who: who(event.tag) });
  if (limit?.steps.length) return t("doing-limit", { held: watts(limit.planned_watts), watts: watts(limit.requested_watts), who: who(limit.tag) });
  if (running) return t("doing-run", { name: running.name, by: soon(running.by) });
  if (surplus.length) return t("doing-surplus", { who: who(surplus[0].tag) });
  if (limit) return t("doing-watch", { watts: watts(limit.requested_watts), who: who(limit.tag) });
  if (next_run) return t("doing-wait", { name: next_run.name, start: soon(next_run.start) });
  return scheduled.length ? t("doing-scheduled", { start: soon(scheduled[0].starts_at) }) : t("doing-nothing");
}
