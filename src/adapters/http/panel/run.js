// The form that makes a run, or changes one.

import { api, changed } from "./api.js";
import { TAG } from "./claims.js";
import { form, grid, numberField, selectField, textField, throttled, tick, valuesOf } from "./forms.js";
import { button, card, el, note, toast } from "./parts.js";
import { t, typed } from "./texts.js";

export async function runForm() {
  const loads = (await api("loads?limit=200")).items.filter((load) => load.flexible || load.absorbs);
  const load = selectField({ label: t("run-load"), required: true }, loads.map((own) => [own.entity_id, own.name]));
  const amounts = {
    duration: numberField({ label: t("run-amount"), unit: "min", min: 1, max: 1440, required: true, value: 120 }),
    kwh: numberField({ label: t("run-amount"), unit: "kWh", min: 0.1, max: 1000, required: true, value: 10 }),
    level: numberField({ label: t("run-amount"), unit: "%", min: 1, max: 100, required: true, value: 80 }),
  };
  const need = selectField({ label: t("run-need") }, Object.keys(amounts).map((key) => [key, t(`run-need-${key}`)]));
  const times = { by: textField({ label: t("run-by"), required: true }, { type: "time", value: "07:00" }), after: textField({ label: t("run-after") }, { type: "time" }) };
  const flags = { daily: tick(t("run-daily")), unbroken: tick(t("run-unbroken")) };
  const outcome = el("p.doing", { "aria-live": "polite" });
  let [runs, edited, latest] = [[], null, 0];

  function fields(quietly) {
    const key = need.input.value;
    const values = valuesOf({ load, [key]: amounts[key], ...times }, quietly);
    if (!values) return undefined;
    // A time that wasn't touched keeps its day.
    for (const name in times) if (edited && !edited.daily && values[name] && !times[name].isChanged()) values[name] = edited[name];
    return { ...values, ...(values.duration && { duration: values.duration * 60 }), daily: flags.daily.input.checked, unbroken: flags.unbroken.input.checked, tag: edited ? edited.tag : TAG };
  }

  const preview = throttled(async () => {
    const [turn, asked] = [++latest, fields(true)];
    const answer = asked && (await api("runs", "POST", { ...asked, preview: true }).catch((error) => error));
    if (turn === latest) outcome.textContent = answer?.message ?? "";
  }, 300);

  function arrange() {
    for (const key in amounts) amounts[key].node.hidden = key !== need.input.value;
    load.input.disabled = Boolean(edited);
    back.hidden = !edited;
    node.firstChild.textContent = t(edited ? "run-change" : "run-new");
    save.textContent = t(edited ? "save" : "run-start");
  }

  function suggestNeed() {
    need.show(loads.find((own) => own.entity_id === load.input.value)?.has_level ? "level" : "duration");
  }

  function leave() {
    [edited, outcome.textContent] = [null, ""];
    latest++;
    arrange();
  }

  function edit(id) {
    edited = runs.find((run) => run.id === id);
    const [[key, amount]] = Object.entries(edited.need);
    if (!loads.some((own) => own.entity_id === edited.load)) load.input.append(el("option", { value: edited.load }, edited.name));
    load.show(edited.load);
    need.show(key);
    amounts[key].show(typed(key === "duration" ? amount / 60 : amount));
    times.by.show(edited.by.slice(11, 16));
    times.after.show(edited.has_after ? edited.after.slice(11, 16) : "");
    for (const name in flags) flags[name].input.checked = edited[name];
    arrange();
    amounts[key].input.focus();
  }

  async function submit() {
    const asked = fields(false);
    if (!asked) return;
    toast((await api("runs", "POST", asked)).message);
    leave();
    changed();
  }

  const [save, back] = [el("button.main"), button(t("cancel"), leave)];
  const inputs = form(submit, grid(load, need, Object.values(amounts), Object.values(times)), el("div.row", Object.values(flags).map((flag) => flag.node)), outcome, el("div.row", save, back));
  const node = card("", note(t("run-about")), loads.length ? inputs : note(t("run-no-loads"), " ", el("a", { href: "#loads" }, t("page-loads"))));
  inputs.addEventListener("input", ({ target }) => (target === load.input && suggestNeed(), arrange(), preview()));
  suggestNeed();
  arrange();
  return { node, edit, follow: (all) => (runs = all) };
}
