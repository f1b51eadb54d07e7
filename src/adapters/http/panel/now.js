import { draw } from "./chart.js";
import { api, card, clock, el, figures, level, moment, toast, update, watts } from "./parts.js";

const HELD = { event: "event", limit: "limit", run: "run", surplus: "surplus", returning: "coming back" };
const VERBS = { reduce: "Reducing", increase: "Increasing" };
const ASKS = { reduce: "Reduce by", increase: "Increase by", limit: "Keep under", surplus: "Follow the surplus, leaving" };
const STATES = { in_force: "in force", waiting: "waiting", scheduled: "scheduled", suspended: "suspended" };
const ASKERS = new Map([[null, "No tag"], ["voice", "By voice"], ["panel", "From this panel"]]);
const METER_FAULTS = {
  away: "The meter is unavailable.",
  absurd: "The meter's reading is impossible, so Steward doesn't believe it.",
  frozen: "The meter's reading is stuck, so Steward doesn't believe it.",
};

const ending = (label, path, kind = "button") =>
  el("div", el(kind, { onclick: async () => toast((await api(path, "DELETE")).message) }, label));

function run({ name, need, daily, phase, periods }) {
  const amount = need.level ? `to ${need.level}%` : need.kwh ? `for ${need.kwh} kWh` : `for ${Math.round(need.duration / 60)} minutes`;
  return `Run ${name} ${amount}${daily ? " each day" : ""}${phase === "running" ? ", now" : periods.length ? `, next from ${moment(periods[0].start)}` : ""}`;
}

function claim(own) {
  const { id, tag, kind, state, requested_watts, window, starts_at, ends_at } = own;
  const asks = kind === "run" ? run(own) : `${ASKS[kind]} ${watts(requested_watts)}${window ? ` over ${window} minutes` : ""}`;
  const from = state === "scheduled" ? `from ${moment(starts_at)} ` : "";
  return el("li", el("div.row",
    el("div.grow", asks, " ", el("span.chip", STATES[state]),
      el("div.quiet", el("bdi", ASKERS.get(tag) ?? tag), `, ${from}until ${ends_at ? moment(ends_at) : "it is lifted"}`)),
    ending("End", `claims/${id}`)));
}

function standing({ event, limit, events, limits, runs, surplus, can_reduce_watts, can_increase_watts }) {
  const claims = [...events, ...limits, ...runs, ...surplus];
  const shortfall = (report) => report.status === "partial" && el("div", el("span.chip.warn", "falls short"));
  return [
    event && card(`${VERBS[event.kind]} until ${clock(event.ends_at)}`, shortfall(event),
      figures([["Asked", watts(event.requested_watts)], ["Planned", watts(event.planned_watts)], ["Measured", el("span.measured")]]),
      ending("Stop and put back", "events/current", "button.main")),
    limit && card(`Keeping under ${watts(limit.requested_watts)}`, shortfall(limit),
      el("p", `${watts(limit.planned_watts)} is held back.`), ending(limits.length > 1 ? "Lift all limits" : "Lift the limit", "limit")),
    claims.length > 0 && card("Requests", el("ul.lined", claims.map(claim)),
      events.some(({ state }) => state === "scheduled") && ending("Cancel all that are scheduled", "events/scheduled")),
    !event && card("No event is running",
      figures([["Could shed", watts(can_reduce_watts)], ["Could add", watts(can_increase_watts)]]), el("a", { href: "#plan" }, "Make a plan")),
  ];
}

function room({ name, occupied, watts: total, loads, more }) {
  const load = (load) => el("li",
    el("div.row", el("span.grow", load.name), load.held && el("span.chip.warn", HELD[load.held]),
      el("span.quiet", load.idle ? "idle" : load.level ? `${level(load.level)} · ${load.estimated ? "≈" : ""}${watts(load.watts)}` : level(load.level))),
    el("progress.level", { max: 100, value: load.level ?? 0, "aria-hidden": "true" }));
  return el("section.card",
    el("div.row", el("h2.grow", name ?? "In no room"), occupied && el("span.chip", "someone is here"), el("span", watts(total))),
    loads.length ? el("ul", loads.map(load)) : el("p.quiet", "Everything is off."),
    more > 0 && el("p.quiet", `And ${more} more.`));
}

export function now(page) {
  const [reading, fault, chart, side, rooms] = [el("h2"), el("p.missing", { role: "status" }), el("div.chart"), el("div.stack"), el("div.rooms")];
  page.append(el("div.split", el("section.card", reading, fault, chart), side), rooms);
  return async (status) => {
    const [meter, home] = await Promise.all([api("meter"), api("rooms")]);
    const { event, limit, meter_watts: draws } = status;
    reading.textContent = draws == null ? "No meter reading" : `The home ${draws < 0 ? "exports" : "draws"} ${watts(Math.abs(draws))}`;
    fault.hidden = !status.meter_fault;
    update(fault, status.meter_fault, () => METER_FAULTS[status.meter_fault]);
    const claims = [...status.events, ...status.limits, ...status.runs, ...status.surplus]
      .map(({ id, state, requested_watts, ends_at, phase, periods }) => [id, state, requested_watts, ends_at, phase, phase !== "running" && periods?.[0]?.start]);
    const brief = (report) => report && [report.status, report.requested_watts, report.planned_watts, report.ends_at];
    update(side, [brief(event), brief(limit), claims, !event && [status.can_reduce_watts, status.can_increase_watts]], () => standing(status));
    side.querySelector(".measured")?.replaceChildren(watts(event.measured_watts));
    update(rooms, home, () => home.rooms.map(room));

    const target = draws != null && event?.measured_watts != null && draws + (event.measured_watts - event.requested_watts) * (event.kind === "reduce" ? 1 : -1);
    const to = (meter.samples.at(-1)?.[0] ?? Date.now()) + 1000;
    draw(chart, {
      title: "The meter's watts over time",
      points: [...meter.samples, [to, draws]],
      from: Math.min(meter.samples[0]?.[0] ?? to, to - 10_000),
      to,
      across: clock,
      levels: [[target, "Target"], [limit?.requested_watts ?? false, "Limit"]].filter(([value]) => value !== false).map(([value, name]) => [value, `${name} ${watts(value)}`]),
    });
  };
}
