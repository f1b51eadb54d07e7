// What every page uses. Text goes into the page only as text nodes, so a name is never markup.

import { t } from "./texts.js";
import { ICONS } from "./vendor/icons.js";

const SVG = new Set(["svg", "path"]);
const DOMAINS = { input_number: "number", input_boolean: "switch" };

// The second click of a double click would act again, or on whatever has moved under the pointer.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

/** Shows what goes wrong. */
export const attempt = (work) => async (...given) => {
  try {
    await work(...given);
  } catch (error) {
    toast(error.message);
  }
};

/** Ignores a click or a submit while the last one is still at work. */
function singly(work) {
  let isBusy = false;
  return async (event) => {
    if (event.type === "submit") event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await work(event);
    isBusy = false;
  };
}

/** Makes an element, such as `el("p.quiet", {title: "…"}, "text")`. Null and false are left out. */
export function el(name, ...content) {
  const [tag, ...classes] = name.split(".");
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(content[0]?.constructor === Object ? content.shift() : {})) {
    if (key === "onclick" || key === "onsubmit") node.addEventListener(key.slice(2), singly(attempt(value)));
    else if (key.startsWith("on")) node.addEventListener(key.slice(2), attempt(value));
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
  }
  return fill(node, content);
}

/** If the keyboard's focus was inside, it goes to the element with the same `data-key`, or else to the node. */
export function fill(node, ...content) {
  const focused = node.isConnected && node.contains(document.activeElement) && document.activeElement;
  node.replaceChildren(...content.flat(Infinity).filter((part) => part != null && part !== false));
  if (focused && document.activeElement !== focused) {
    const again = [...node.querySelectorAll("[data-key]")].find((other) => other.dataset.key === focused.dataset.key);
    if (!again) node.tabIndex = -1;
    (focused.isConnected ? focused : again ?? node).focus({ preventScroll: true });
  }
  return node;
}

/** Fills a node only if it would look different, so that a refresh doesn't swallow a click. */
export function update(node, ...content) {
  const next = el("div", ...content);
  if (node.shown === next.innerHTML) return;
  node.shown = next.innerHTML;
  fill(node, [...next.childNodes]);
}

let fading;
export function toast(text) {
  const node = document.getElementById("toast");
  node.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (node.textContent = ""), 7000);
}

export const icon = (name) => el("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, el("path", { d: ICONS[name] }));

export function deviceIcon(entity_id) {
  const domain = entity_id.split(".")[0];
  const name = DOMAINS[domain] ?? domain;
  return icon(Object.hasOwn(ICONS, name) ? name : "device");
}

export const card = (title, ...content) => el("section.card", el("h2", title), content);
export const note = (...content) => el("p.quiet", ...content);
export const chip = (text, kind) => el(kind ? `span.chip.${kind}` : "span.chip", text);
export const button = (label, onclick, { kind, ...attributes } = {}) => el(kind ? `button.${kind}` : "button", { type: "button", onclick, ...attributes }, label);

/** Each row is a name, a value, and perhaps what it means. */
export const figures = (rows) =>
  el("dl.figures", rows.filter(Boolean).map(([name, value, hint]) => el("div", el("dt", name), el("dd", value), hint && el("dd.hint", hint))));

/** A row of buttons of which one is pressed. */
export function tabs(label, options, chosen, choose) {
  const press = (value) => buttons.forEach((own, at) => (own.ariaPressed = options[at][0] === value));
  const buttons = options.map(([value, text]) => button(text, () => (press(value), choose(value))));
  press(chosen);
  return el("div.tabs", { role: "group", "aria-label": label }, buttons);
}

/** A list that fetches more on request. `fetch` gets the items so far, and gives the next ones and whether more follow. */
export function paged(fetch, render, empty) {
  const rows = el("ul.lined");
  let [items, latest] = [[], 0];
  async function load(earlier = []) {
    const turn = ++latest;
    const [next, hasMore] = await fetch(earlier);
    if (turn !== latest) return;
    items = [...earlier, ...next];
    fill(rows, earlier.length > 0 && [...rows.children], next.map(render), items.length === 0 && el("li.quiet", empty()));
    more.hidden = !hasMore;
  }
  const more = button(t("show-more"), () => load(items), { hidden: true });
  return { node: el("div.stack", rows, el("div", more)), load: () => load() };
}
