import { SOURCES, api, card, el, field, fill, select, toast, watts } from "./parts.js";

const PAGE = 50;
const SENSORS = { meter: "The home's meter", battery_power: "The home battery's power", outdoor_temperature: "Outdoor temperature", outdoor_illuminance: "Outdoor brightness", outdoor_lights: "Outdoor lights" };
const FEEDS = { price: "Import price (entity ids)", export_price: "Export price (entity ids, or a number)", solar_forecast: "Solar forecast (entity ids, with commas)" };
// Key, label, the domains that it is for, and what one of the field's units is in the setting's.
const DETAILS = [
  ["watts", "Watts at full", /./, 1],
  ["priority", "Priority, 0 to 100 (3)", /^(?!light|fan)/, 1],
  ["lowest", "Lowest level, %", /^(light|fan|climate|(input_)?number)/, 1],
  ["min_on", "Shortest time on, min", /^(?!light)/, 60],
  ["min_off", "Shortest time off, min", /^(?!light)/, 60],
  ["max_off", "Longest time off, min", /^(?!light)/, 60],
  ["setpoint_offset", "Move the set point by, °", /^(climate|water_heater)/, 1],
  ["pause_switch", "Pause switch (entity id)", /^(input_)?number/, null],
  ["connected", "Car plugged in (entity id)", /^((input_)?number|switch)/, null],
  ["level", "Car's level (entity id)", /^((input_)?number|switch)/, null],
  ["kwh", "Car's battery, kWh", /^((input_)?number|switch)/, 1],
];

function entry(load, isOpen = false) {
  const inFile = (key) => key in load.in_file;

  async function save(changes, focus) {
    const saved = await api(`loads/${load.entity_id}`, "PUT", { ...load.chosen, ...changes });
    const next = entry(saved, node.querySelector("details").open);
    node.replaceWith(next);
    next.querySelector(`[name=${focus}]`).focus();
    toast(`Saved ${load.name}.`);
  }

  function tick(key, label) {
    const isFixed = key === "protected" ? load.protected_by_label || load.in_file.protected : inFile(key) || load.protected;
    async function onchange({ target }) {
      try {
        await save({ [key]: target.checked }, key);
      } finally {
        target.checked = load[key];
      }
    }
    return el("label.tick", el("input", { type: "checkbox", name: key, checked: load[key], disabled: isFixed, onchange, "aria-label": `${load.name}: ${label}` }), label);
  }

  const details = DETAILS.filter(([, , domains]) => domains.test(load.entity_id)).map(([key, label, , unit]) => {
    const given = [load.in_file[key] ?? load.chosen[key]].flat().at(-1);
    const value = given == null ? "" : String(unit ? given / unit : given);
    const input = el("input", { type: unit ? "number" : "text", min: 0, step: "any", value, disabled: inFile(key) });
    const read = () => (input.value === "" ? null : unit ? Math.round(input.valueAsNumber * unit * 10) / 10 : input.value);
    return { node: field(label, input), change: () => (input.value === value ? {} : { [key]: read() }) };
  });
  function onsubmit(event) {
    event.preventDefault();
    return save(Object.assign({}, ...details.map((detail) => detail.change())), "save");
  }

  const fixed = Object.keys(load.in_file);
  const node = el("li",
    el("div.row",
      el("div.grow.load-name", el("div.row", el("strong", load.name), load.level == null && el("span.chip.warn", "unavailable"),
        load.overrides > 0 && el("span.chip.warn", `taken back ${load.overrides}×`)),
        el("div.quiet", [load.room, `${watts(load.full_watts)}, ${SOURCES[load.source]}`].filter(Boolean).join(" · "))),
      tick("flexible", "May turn down"), tick("absorbs", "May turn up"), tick("protected", "Protect")),
    fixed.length > 0 && el("p.quiet", `The settings file sets ${fixed.join(", ")}, and wins.`),
    load.protected_by_label && el("p.quiet", "The label steward_protected protects it."),
    el("details", { open: isOpen }, el("summary", "Watts, priority and times"),
      el("form.form", { onsubmit }, details.map((detail) => detail.node), el("div", el("button", { name: "save" }, "Save")))));
  return node;
}

function sensors(node, roles) {
  const chosen = Object.fromEntries(Object.entries(roles).map(([role, about]) => [role, about.chosen]));
  const saving = (role) => async ({ target }) => {
    const change = { [role]: target.value.trim() || null };
    await api("sensors", "PUT", { ...chosen, ...change });
    Object.assign(chosen, change);
    toast("Saved.");
  };
  const labelled = (role, label, input) => field(roles[role].in_file != null ? `${label} (the settings file wins)` : label, input);
  const pickers = Object.entries(SENSORS).map(([role, label]) => {
    const { candidates, in_use, in_file } = roles[role];
    const found = !chosen[role] && candidates.find((candidate) => candidate.entity_id === in_use)?.name;
    const options = [["", found ? `Automatic: ${found}` : "Automatic"], ...candidates.map((candidate) => [candidate.entity_id, candidate.name])];
    return labelled(role, label, select({ onchange: saving(role), disabled: in_file != null }, options, in_file ?? chosen[role] ?? ""));
  });
  // A feed may be several entities or a number, so it is typed, with the candidates as suggestions.
  const feeds = Object.entries(FEEDS).map(([role, label]) => {
    const { candidates, in_file } = roles[role];
    const value = [in_file ?? chosen[role] ?? []].flat().join(", ");
    const input = el("input", { type: "text", list: `${role}-candidates`, value, placeholder: "From the energy dashboard", disabled: in_file != null, onchange: saving(role) });
    return [labelled(role, label, input), el("datalist", { id: `${role}-candidates` }, candidates.map(({ entity_id, name }) => el("option", { value: entity_id }, name)))];
  });
  fill(node, pickers, feeds);
}

export async function loads(page) {
  const [list, pickers] = [el("ul.lined"), el("div.form")];
  let latest = 0;

  async function load(offset) {
    const turn = ++latest;
    const { items, total } = await api(`loads?${new URLSearchParams({ search: search.value, offset, limit: PAGE })}`);
    if (turn !== latest) return;
    fill(list, offset > 0 && [...list.children], items.map((item) => entry(item)), total === 0 && el("li.quiet", "No loads."));
    more.hidden = offset + PAGE >= total;
    forget.hidden &&= !items.some((item) => item.overrides > 0);
  }

  async function forgetOverrides() {
    toast((await api("overrides", "DELETE")).message);
    forget.hidden = true;
    await load(0);
  }

  const search = el("input", { type: "search", placeholder: "Search", "aria-label": "Search the loads", oninput: () => load(0) });
  const more = el("button", { hidden: true, onclick: () => load(list.children.length) }, "Show more");
  const forget = el("button", { hidden: true, onclick: forgetOverrides }, "Forget overrides");
  page.append(
    el("section.card", el("div.row", el("h2.grow", "Loads"), forget, search),
      el("p.quiet", "Biggest first. A change is in force at once. Steward can't tell a heater's plug from a router's, so it moves only what you tick."),
      list, el("div", more)),
    card("Sensors", pickers));
  sensors(pickers, (await Promise.all([api("sensors"), load(0)]))[0]);
}
