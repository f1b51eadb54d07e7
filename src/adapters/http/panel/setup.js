import { api, changed } from "./api.js";
import { form, selectField } from "./forms.js";
import { button, card, el, icon, note, toast, update } from "./parts.js";
import { languages, list, nameOfLanguage, t } from "./texts.js";

const MODES = ["active", "trial", "paused"];

const item = ({ mark, title, advice }) =>
  el("li.check", el(`span.${mark}`, { role: "img", "aria-label": t(`mark-${mark}`) }, icon(mark)), el("div", title, advice && el("div.quiet", advice)));

/** Arrow keys move a radio's choice, so the mode changes only with the button. */
function modes() {
  const radios = MODES.map((value) => el("input", { type: "radio", name: "mode", value, onchange: () => show() }));
  const [warning, change] = [el("div"), el("button.main", t("mode-switch"))];
  let [stored, isBusy] = [null, false];
  const chosen = () => radios.find((radio) => radio.checked)?.value;
  function show() {
    change.ariaDisabled = chosen() === stored;
    update(warning, isBusy && chosen() !== stored && chosen() !== "active" && el("p.notice", t("mode-ends")));
  }
  async function submit() {
    if (chosen() === stored) return;
    toast((await api("mode", "PUT", { mode: chosen() })).message);
    changed();
  }
  function follow(status) {
    const mode = MODES.includes(status.state) ? status.state : "active";
    if (mode !== stored) radios[MODES.indexOf(mode)].checked = true;
    [stored, isBusy] = [mode, Boolean(status.event || status.limit || status.runs.length || status.surplus.length)];
    show();
  }
  const labels = radios.map((radio) => el("label.tick", radio, el("span", t(`mode-${radio.value}`), el("span.hint.line", t(`mode-${radio.value}-hint`)))));
  return { node: card(t("mode"), form(submit, el("div.stack.tight", { role: "radiogroup", "aria-label": t("mode") }, labels), warning, el("div", change))), follow };
}

function language() {
  const field = selectField({ label: t("panel-language") }, [["", t("automatic")], ...languages.map((code) => [code, nameOfLanguage(code)])], localStorage.getItem("steward-language") ?? "");
  const submit = () => (localStorage.setItem("steward-language", field.input.value), location.reload());
  return card(t("language"), form(submit, field.node, el("div", el("button", t("save")))));
}

export async function setup(page) {
  const [checks, leaving, version, mode] = [el("ul"), el("div.stack"), el("p.hint"), modes()];
  let [inUse, isAsking] = [[], false];
  const step = (label, work, kind) => button(label, async () => (await work(), check()), { kind, "data-key": kind });

  async function retire() {
    isAsking = false;
    inUse = (await api("retirement", "PUT")).blueprints_in_use;
  }

  function leave(isRetired) {
    if (isRetired) return [el("p", t("retired")), inUse.length > 0 && el("p", t("retired-blueprints", { names: list(inUse) })), el("div", step(t("set-up-again"), () => api("retirement", "DELETE")))];
    if (!isAsking) return [note(t("uninstall-about")), el("div", step(t("uninstall"), () => (isAsking = true), "plain"))];
    // The focus goes to Cancel, so that Enter pressed twice removes nothing.
    return [el("p.notice", t("uninstall-warning")), el("div.row", step(t("cancel"), () => (isAsking = false), "plain"), step(t("uninstall-confirm"), retire, "danger"))];
  }

  async function check() {
    const checklist = await api("checklist");
    update(checks, checklist.items.map(item));
    update(leaving, leave(checklist.retired));
    version.textContent = `Steward ${checklist.version}`;
  }

  await check();
  page.append(el("div.split", el("div", card(t("checklist"), checks, version)), el("div.stack", mode.node, language(), card(t("uninstalling"), leaving))));
  return (status) => (status && mode.follow(status), check());
}
