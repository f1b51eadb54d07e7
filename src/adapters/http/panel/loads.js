import { api, query } from "./api.js";
import { form, grid, numberField, textField, throttled, tick, valuesOf } from "./forms.js";
import { attempt, button, chip, deviceIcon, el, note, paged, toast, update } from "./parts.js";
import { sensors } from "./sensors.js";
import { home, number, t, typed, watts } from "./texts.js";

const PAGE = 50;
const DAY = { min: 0, max: 1440, unit: "min", factor: 60 };
const CHARGER = /^((input_)?number|switch)/;
// By key: the domains that it is for and, for a number, its range and what one of the field's units is in the setting's.
const DETAILS = {
  watts: { domains: /./, min: 0, max: 100_000, unit: "W" },
  priority: { domains: /^(?!light|fan)/, min: 0, max: 100, whole: true, placeholder: "3" },
  lowest: { domains: /^(light|fan|climate|(input_)?number)/, min: 0, max: 100, whole: true, unit: "%" },
  min_on: { domains: /^(?!light)/, ...DAY },
  min_off: { domains: /^(?!light)/, ...DAY },
  max_off: { domains: /^(?!light)/, ...DAY },
  setpoint_offset: { domains: /^(climate|water_heater)/, min: 0.5, max: 40 },
  pause_switch: { domains: /^(input_)?number/ },
  connected: { domains: CHARGER },
  level: { domains: CHARGER },
  kwh: { domains: CHARGER, min: 0.1, max: 1000, unit: "kWh" },
};
/** In minutes, where none is set. */
const LONGEST_OFF = { domains: /^(switch|input_boolean|climate|water_heater)/, minutes: 120 };

function detailField(key, { domains, factor, ...range }) {
  const options = { label: t(`load-${key}`), hint: t(`load-${key}-hint`) };
  if (range.max == null) return textField(options);
  return numberField({ ...options, ...range, ...(key === "setpoint_offset" && { unit: home.temperature_unit }) });
}

/** A row is built once, so that what is being typed outlasts every save. Only what has changed is sent. */
function entry(load) {
  const facts = el("div.grow.load-name");
  const fields = Object.fromEntries(Object.entries(DETAILS).filter(([, own]) => own.domains.test(load.entity_id)).map(([key, own]) => [key, detailField(key, own)]));
  const ticks = Object.fromEntries(["flexible", "absorbs", "protected"].map((key) => {
    const onchange = ({ target }) => save({ [key]: target.checked });
    return [key, tick(t(`load-${key}`), { name: key, onchange, "aria-label": `${load.name}: ${t(`load-${key}`)}` })];
  }));
  let [saves, unsaved] = [Promise.resolve(), 0];

  function textOf(key) {
    const given = [load.in_file[key] ?? load.chosen[key]].flat().at(-1);
    return typeof given === "number" ? typed(given / (DETAILS[key].factor ?? 1)) : given;
  }

  const pending = el("span.quiet");
  const markPending = () => (pending.textContent = Object.values(fields).some((own) => own.isChanged()) ? t("unsaved") : "");

  function show() {
    const fixed = Object.keys(load.in_file).map((key) => t(`load-${key}`));
    update(facts,
      el("strong", load.name), " ", load.level == null && chip(t("unavailable"), "warn"), load.overrides > 0 && chip(t("taken-back", { count: load.overrides }), "warn"),
      el("div.quiet", [load.room, `${watts(load.full_watts)}, ${t(`source-${load.source}`)}`].filter(Boolean).join(" · ")),
      fixed.length > 0 && el("div.hint", t("file-wins", { names: fixed.join(", ") })), load.protected_by_label && el("div.hint", t("label-protects")));
    for (const [key, own] of Object.entries(fields)) {
      own.follow(textOf(key));
      own.input.disabled = key in load.in_file;
    }
    markPending();
    for (const [key, { input }] of unsaved > 0 ? [] : Object.entries(ticks)) {
      input.checked = load[key];
      input.disabled = key === "protected" ? Boolean(load.protected_by_label || load.in_file.protected) : key in load.in_file || load.protected;
    }
  }

  /** Saves go out in order, so that the last answer is the stored state. */
  async function save(changes) {
    unsaved++;
    const saved = saves.then(() => api(`loads/${load.entity_id}`, "PATCH", changes));
    saves = saved.catch(() => {});
    try {
      load = await saved;
      toast(t("saved-load", { name: load.name }));
    } finally {
      unsaved--;
      show();
    }
  }

  async function submit() {
    const values = valuesOf(fields);
    if (!values) return;
    const longest = values.max_off ?? (LONGEST_OFF.domains.test(load.entity_id) ? LONGEST_OFF.minutes : Infinity);
    if (values.min_off > longest) return fields.min_off.complain(t("load-off-order", { most: number(longest) })), fields.min_off.input.focus();
    const edited = Object.keys(fields).filter((key) => fields[key].isChanged());
    const stored = (key) => (DETAILS[key].factor && values[key] != null ? Math.round(values[key] * DETAILS[key].factor) : values[key]);
    await save(Object.fromEntries(edited.map((key) => [key, stored(key)])));
    // "850,5" is stored, and shown as the home writes it.
    for (const key of edited) if (fields[key].value() === values[key]) fields[key].show(textOf(key));
    markPending();
  }

  show();
  return el("li",
    el("div.row", el("span.badge", deviceIcon(load.entity_id)), facts, el("div.row", Object.values(ticks).map((own) => own.node))),
    el("details", { oninput: markPending }, el("summary", t("load-details")), form(submit, grid(Object.values(fields)), el("div.row", el("button", t("save")), pending))));
}

export async function loads(page) {
  async function fetch(earlier) {
    const { items, total } = await api(`loads${query({ search: search.value, offset: earlier.length, limit: PAGE })}`);
    forget.hidden &&= !items.some((item) => item.overrides > 0);
    return [items, earlier.length + items.length < total];
  }

  async function forgetOverrides() {
    toast((await api("overrides", "DELETE")).message);
    forget.hidden = true;
    await rows.load();
  }

  const rows = paged(fetch, entry, () => t("loads-none"));
  const search = el("input", { type: "search", placeholder: t("search"), "aria-label": t("search"), oninput: throttled(attempt(rows.load)) });
  const forget = button(t("forget-overrides"), forgetOverrides, { hidden: true });
  const terms = el("dl.terms", ["flexible", "absorbs", "protected"].map((key) => el("div", el("dt", t(`load-${key}`)), el("dd", t(`load-${key}-hint`)))));
  const [pickers] = await Promise.all([sensors(), rows.load()]);
  page.append(el("section.card", el("div.row", el("h2.grow", t("page-loads")), forget, search), note(t("loads-about")), terms, rows.node), pickers);
}
