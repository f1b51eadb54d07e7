// Fields that check what is typed, and say at the field what is wrong with it.

import { el } from "./parts.js";
import { number, t, typed } from "./texts.js";

let serial = 0;

/** `read` turns the text into a value, or throws what to say. An empty field is null. */
function field(input, { label, hint, required }, read = (text) => text) {
  const id = `field-${++serial}`;
  const fault = el("p.fault", { id: `${id}-fault`, role: "alert" });
  input.id = id;
  input.setAttribute("aria-describedby", `${hint ? `${id}-hint ` : ""}${id}-fault`);
  const complain = (text) => ((fault.textContent = text), (input.ariaInvalid = Boolean(text)));
  input.addEventListener("input", () => complain(""));
  let stored = input.value;
  return {
    input,
    node: el("div.field", el("label", { for: id }, label), input, fault, hint && el("p.hint", { id: `${id}-hint` }, hint)),
    complain,
    isChanged: () => input.value !== stored,
    show: (text) => (input.value = stored = text ?? ""),
    /** Takes the text as stored, and shows it unless something else has been typed. */
    follow(text) {
      if (input.value === stored) input.value = text ?? "";
      stored = text ?? "";
    },
    /** Undefined if it is wrong. */
    value() {
      try {
        const text = input.value.trim();
        if (!text && required) throw t("field-required");
        complain("");
        return text ? read(text) : null;
      } catch (text) {
        complain(text);
        return undefined;
      }
    },
  };
}

export function textField(options, attributes = {}) {
  return field(el("input", { type: "text", autocomplete: "off", ...attributes }), options);
}

/** A text input, since a number input drops a decimal comma without a word. */
export function numberField({ min, max, whole, unit = "", value, placeholder, ...options }) {
  const input = el("input", { type: "text", inputmode: "decimal", autocomplete: "off", value: value == null ? "" : typed(value), placeholder });
  return field(input, { ...options, label: unit ? `${options.label} (${unit})` : options.label }, (text) => {
    if (/^[1-9]\d{0,2}([.,\s]\d{3})+$/.test(text)) throw t("field-thousands");
    const found = /^-?\d*[.,]?\d+$/.test(text) ? Number(text.replace(",", ".")) : NaN;
    if (found >= min && found <= max && (!whole || Number.isInteger(found))) return found;
    throw t(whole ? "field-whole" : "field-range", { min: number(min), max: `${number(max)}\u00a0${unit}`.trim() });
  });
}

export const optionsOf = (pairs, chosen) => pairs.map(([value, text]) => el("option", { value, selected: value === chosen }, text));

export function selectField(options, pairs, chosen) {
  return field(el("select", optionsOf(pairs, chosen)), options);
}

export function tick(label, attributes = {}) {
  const input = el("input", { type: "checkbox", ...attributes });
  return { input, node: el("label.tick", input, label) };
}

/** The fields' values under their keys. Undefined if one is wrong; the first such gets the focus, unless `quietly`. */
export function valuesOf(fields, quietly = false) {
  const values = Object.entries(fields).map(([key, own]) => [key, own.value()]);
  const wrong = values.find(([, value]) => value === undefined);
  if (wrong && !quietly) fields[wrong[0]].input.focus();
  return wrong ? undefined : Object.fromEntries(values);
}

/** A form that shows Steward's refusal under its fields. */
export function form(submit, ...content) {
  const fault = el("p.fault", { role: "alert" });
  async function onsubmit() {
    fault.textContent = "";
    await Promise.resolve().then(submit).catch((error) => (fault.textContent = error.message));
  }
  return el("form.stack", { onsubmit, novalidate: true }, content, fault);
}

export const grid = (...fields) => el("div.form", fields.flat().filter(Boolean).map((own) => own.node));

/** Calls `work` at most every so often, since typing and sliding are faster than Steward may be asked. */
export function throttled(work, wait = 120) {
  let waiting;
  return () => (waiting ??= setTimeout(() => ((waiting = null), work()), wait));
}
