import { api, query } from "./api.js";
import { form, grid, numberField, selectField, valuesOf } from "./forms.js";
import { attempt, button, card, chip, deviceIcon, el, fill, note, paged, toast } from "./parts.js";
import { capital, degrees, home, inCelsius, inHomeScale, list, number, percent, t, typed } from "./texts.js";

const PAGE = 50;
const COUNTS = ["daylight", "lamps", "thermostats", "fans"];
const lux = (value) => `${number(value, 0)}\u00a0lx`;
const UNITS = { illuminance: lux, outdoor_illuminance: lux, temperature: degrees, humidity: percent };
const HOLDS = { lessThan: (a, b) => a < b, lessEqual: (a, b) => a <= b, greaterThan: (a, b) => a > b, greaterEqual: (a, b) => a >= b, equals: (a, b) => a === b };

function condition({ fact, operator, threshold }) {
  const [none, one] = [0, 1].map((count) => HOLDS[operator](count, threshold));
  if (COUNTS.includes(fact) && none !== one) return t(`when-${fact}-${none ? "none" : "some"}`);
  return t(`when-${operator}`, { fact: fact.sensor ?? t(`fact-${fact}`), value: (UNITS[fact] ?? number)(threshold) });
}

function settings(payload) {
  const word = ([key, value]) => (typeof value === "boolean" ? t(`set-${key}-${value}`) : key === "level" ? percent(value) : key === "temperature" ? degrees(value) : String(value));
  return Object.entries(payload).filter(([key, value]) => !(key === "on" && value && payload.level)).map(word).join(", ");
}

const wish = (intent) => (intent.startsWith("said: ") ? t("quoted", { text: intent.slice(6) }) : t(`wish-${intent.replace(" ", "-")}`));

function remembered(own) {
  const when = own.contexts.some((all) => all.length === 0) ? t("when-always") : t("when", { conditions: list(own.contexts.map((all) => list(all.map(condition))), "disjunction") });
  let isForgotten = false;
  const text = el("div.grow.wide", el("strong", `${own.room ?? t("no-room")}: ${wish(own.intent)}`), " ", own.in_use && chip(t("plan-in-use")), el("div", `${own.name}: ${settings(own.payload)}`), el("div.quiet", capital(when)));
  // The row stays, so that nothing else moves under the pointer.
  const toggle = button(t("forget"), async () => {
    await api(`signifiers/${own.id}`, isForgotten ? "PUT" : "DELETE");
    isForgotten = text.classList.toggle("forgotten");
    toggle.textContent = t(isForgotten ? "undo" : "forget");
  }, { "aria-description": own.name });
  return el("li", el("div.row", el("span.badge", deviceIcon(own.entity_id)), text, toggle));
}

function preferences() {
  const bound = (key, usual) => numberField({ label: t(`like-${key}`), unit: home.temperature_unit, min: inHomeScale(10), max: inHomeScale(32), placeholder: typed(inHomeScale(usual)) });
  const fields = { coolest: bound("coolest", 20), warmest: bound("warmest", 23), brightness: numberField({ label: t("like-brightness"), unit: "%", min: 1, max: 100 }) };
  const room = selectField({ label: t("like-room") }, [["", t("whole-home")], ...Object.entries(home.rooms)]);
  const path = () => `preferences${room.input.value ? query({ room: room.input.value }) : ""}`;
  async function load() {
    const liked = await api(path());
    for (const [key, own] of Object.entries(fields)) own.show(liked[key] == null ? "" : typed(key === "brightness" ? liked[key] : inHomeScale(liked[key])));
  }
  async function submit() {
    const values = valuesOf(fields);
    if (!values) return;
    if (values.warmest != null && values.coolest > values.warmest) return fields.warmest.complain(t("like-order")), fields.warmest.input.focus();
    const stored = (key) => (key === "brightness" || values[key] == null ? values[key] : Math.min(inCelsius(values[key]), 32));
    const changes = Object.keys(fields).filter((key) => fields[key].isChanged()).map((key) => [key, stored(key)]);
    await api(path(), "PUT", { ...(await api(path())), ...Object.fromEntries(changes) });
    await load();
    toast(t("saved-setting"));
  }
  room.input.addEventListener("change", attempt(load));
  return { node: card(t("preferences"), note(t("preferences-about")), form(submit, grid(room, Object.values(fields)), el("div", el("button", t("save"))))), load };
}

export async function wishes(page) {
  const [joined, outcome, liked] = [el("ul.lined"), el("div", { role: "status" }), preferences()];

  async function fetch(earlier) {
    const { items, total } = await api(`signifiers${query({ offset: earlier.length, limit: PAGE })}`);
    return [items, earlier.length + items.length < total];
  }

  function communities({ items }) {
    const entry = ({ name, rooms, received, left }) => el("li", el("div.row",
      el("div.grow", el("strong", name), el("div.quiet", left ? t("community-left") : t("community-facts", { rooms: list(rooms) || t("no-room"), count: received }))),
      button(t(left ? "community-join" : "community-leave"), () => api(`communities/${encodeURIComponent(name)}`, left ? "PUT" : "DELETE").then(communities), { "data-key": name })));
    fill(joined, items.map(entry), items.length === 0 && el("li.quiet", t("communities-none")));
  }

  async function save() {
    const href = URL.createObjectURL(new Blob([await api("signifiers.ttl")], { type: "text/turtle" }));
    el("a", { href, download: "signifiers.ttl" }).click();
  }

  async function take({ target }) {
    const text = await target.files[0].text();
    target.value = "";
    const answer = await api("signifiers.ttl?skip_missing=true", "POST", text, "text/turtle").catch((error) => void fill(outcome, el("p.fault", error.message)));
    if (!answer) return;
    fill(outcome, el("p.notice", t("imported", { plans: answer.imported, preferences: answer.preferences }), answer.skipped.length > 0 && ` ${t("import-skipped", { names: list(answer.skipped) })}`));
    await Promise.all([plans.load(), liked.load()]);
  }

  const plans = paged(fetch, remembered, () => t("plans-none"));
  const file = el("input", { type: "file", accept: ".ttl", hidden: true, "aria-label": t("import"), onchange: take });
  await Promise.all([plans.load(), liked.load(), api("communities").then(communities)]);
  page.append(el("div.split",
    el("div", el("section.card", el("div.row", el("h2.grow", t("plans")), button(t("export"), save), button(t("import"), () => file.click()), file), note(t("plans-about")), outcome, plans.node)),
    el("div.stack", liked.node, card(t("communities"), note(t("communities-about")), joined))));
}
