import { api, changed } from "./api.js";
import { TIME, WATTS, chart } from "./chart.js";
import { claim, doing } from "./claims.js";
import { button, card, chip, deviceIcon, el, icon, note, tabs, toast, update } from "./parts.js";
import { level, percent, span, t, watts } from "./texts.js";

/** The stored minutes change slowly, so a long range is fetched only this often. */
const LONG_RANGE_EVERY = 60_000;
const SHORTEST_AXIS = 300_000;

/** A bar of shares, with its legend. */
function bar(title, shares) {
  const shown = shares.filter((share) => share.value > 0);
  const part = ({ name, value }) => {
    const node = el(`span.${name}`);
    node.style.flexGrow = value;
    return node;
  };
  return shown.length > 0 && el("div.stack.tight", el("div.bar", { "aria-hidden": "true" }, shown.map(part)),
    el("div.row.legend", el("span.quiet", title), shown.map(({ name, label, value }) => el(`span.${name}`, icon(name), `${label} `, el("strong", watts(value))))));
}

function flows({ grid_watts: grid, solar_watts: solar, battery_watts: battery, battery_level }) {
  if (grid == null) return null;
  const stored = battery_level == null ? t("battery") : `${t("battery")} (${percent(battery_level)})`;
  return [
    bar(t("flow-from"), [{ name: "grid", label: t("grid"), value: grid }, { name: "solar", label: t("solar"), value: solar }, { name: "battery", label: stored, value: battery }]),
    bar(t("flow-to"), [{ name: "home", label: t("home"), value: grid + solar + battery }, { name: "battery", label: stored, value: -battery }, { name: "grid", label: t("grid"), value: -grid }]),
  ];
}

function pending({ id, message }) {
  const cancel = async () => (await api(`later/${id}`, "DELETE"), toast(t("cancelled")), changed());
  return el("li.claim", el("span.badge", icon("later")), el("div.row.grow", el("span.grow.wide", message), button(t("cancel"), cancel, { "data-key": `later-${id}`, "aria-description": message })));
}

function requests(status) {
  const all = [...status.events, ...status.limits, ...status.runs, ...status.surplus];
  const stopAll = async () => (toast((await api("events/current", "DELETE")).message), changed());
  return [
    card(t("requests"), all.length ? el("ul.lined", all.map((own) => claim(own, status))) : note(t("requests-none")),
      !status.event && note(t("capacity", { reduce: watts(status.can_reduce_watts), increase: watts(status.can_increase_watts) })),
      el("div.row", el("a", { href: "#plan", "data-key": "plan" }, t("make-request")), status.events.length > 1 && status.event && button(t("stop-all"), stopAll, { "data-key": "stop" }))),
    status.later.length > 0 && card(t("pending"), el("ul.lined", status.later.map(pending))),
  ];
}

function room({ name, occupied, watts: total, loads, more }) {
  const load = (own) => el(own.level && !own.idle ? "li.on" : "li", deviceIcon(own.entity_id), el("span.grow", own.name, " ", own.held && chip(t(`held-${own.held}`), "warn")),
    el("span.quiet.number", own.idle ? t("idle") : own.level ? `${own.estimated ? "≈\u00a0" : ""}${watts(own.watts)}` : level(own.level)));
  return el("section.card",
    el("div.row", el("h3.grow", name ?? t("no-room")), occupied && chip([icon("person"), t("occupied")]), el("span.number", watts(total))),
    loads.length ? el("ul.steps", loads.map(load)) : note(t("all-off")),
    more > 0 && note(t("and-more", { count: more })));
}

export function now(page) {
  const [hero, side, rooms] = [el("section.card.hero"), el("div.stack"), el("div.rooms")];
  const plot = chart(t("power"), TIME, [WATTS], 260);
  let [hours, drawnAt] = [1, 0];
  const ranges = tabs(t("range"), [[1, span(3600)], [24, span(86_400)], [168, t("range-week")]], hours, (chosen) => (([hours, drawnAt] = [chosen, 0]), changed()));
  page.append(el("div.split", el("div.stack", hero, el("section.card", el("div.row", el("h2.grow", t("power")), ranges), plot.node)), side), el("h2", t("rooms")), rooms);

  return async (status) => {
    const asked = hours === 1 || Date.now() - drawnAt > LONG_RANGE_EVERY ? hours : 0;
    const [power, home] = await Promise.all([api(`power?hours=${asked}`), api("rooms")]);
    const grid = status.meter_watts;
    update(hero,
      el("div", el("h2.quiet", t(grid == null ? "meter-none" : grid < 0 ? "exporting" : "importing")), el("p.big", watts(grid == null ? null : Math.abs(grid)))),
      status.meter_fault ? el("p.fault", t(`meter-${status.meter_fault}`)) : flows({ ...power, grid_watts: grid }),
      el("p.doing", doing(status)));
    update(side, requests(status));
    update(rooms, home.rooms.toSorted((a, b) => !a.id - !b.id).map(room));
    if (asked !== hours) return;
    drawnAt = Date.now();
    // Just after the first start, an empty sample gives the axis some length.
    const [first, last] = [power.samples[0][0], power.samples.at(-1)[0]];
    const samples = [...(last - first < SHORTEST_AXIS ? [[last - SHORTEST_AXIS]] : []), ...withGaps(power.samples, Math.max(180_000, hours * 15_000))];
    const series = ["grid", "solar", "battery"].map((name, at) => ({ label: t(name), colour: name, filled: true, values: samples.map((sample) => sample[at + 1] ?? null) }));
    const limit = status.limit && { label: t("limit"), colour: "bad", dashed: true, values: samples.map(() => status.limit.requested_watts) };
    plot.draw(samples.map(([at]) => at), [...series.filter((own, at) => at === 0 || own.values.some((value) => value != null)), limit].filter(Boolean));
  };
}

/** No line is drawn across the time in which Steward didn't run. */
function withGaps(samples, longest) {
  return samples.flatMap((sample, at) => (at > 0 && sample[0] - samples[at - 1][0] > longest ? [[sample[0] - 1], sample] : [sample]));
}
