// What every page uses. Text goes into the page only as text nodes, so a name is never markup.

const SVG = new Set(["svg", "path", "line", "text"]);

/** Makes an element, such as `el("p.quiet", {title: "…"}, "text")`. Null and false are left out. */
export function el(name, ...content) {
  const [tag, ...classes] = name.split(".");
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(content[0]?.constructor === Object ? content.shift() : {})) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), attempt(value));
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
  }
  return fill(node, content);
}

export function fill(node, ...content) {
  node.replaceChildren(...content.flat(Infinity).filter((part) => part != null && part !== false));
  return node;
}

/** Fills a node only when its data has changed, so that a refresh doesn't take the keyboard's focus away. */
export function update(node, data, render) {
  const key = JSON.stringify(data);
  if (node.shown !== key) fill(node, render());
  node.shown = key;
}

let fading;
export function toast(text) {
  const node = document.getElementById("toast");
  node.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (node.textContent = ""), 7000);
}

export const attempt = (work) => async (...given) => {
  try {
    await work(...given);
  } catch (error) {
    toast(error.message);
  }
};

export async function api(path, method = "GET", body = undefined, type = "application/json") {
  const token = sessionStorage.getItem("token");
  const headers = { ...(body && { "Content-Type": type }), ...(token && { Authorization: `Bearer ${token}` }) };
  const sent = fetch(`api/${path}`, { method, headers, body: typeof body === "string" ? body : body && JSON.stringify(body) });
  const response = await sent.catch(() => Promise.reject(new Error("Steward doesn't answer.")));
  const answer = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.text());
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error?.message ?? `Steward answered ${response.status}.`), { status: response.status });
}

export function watts(value) {
  if (value == null) return "–";
  const digits = Math.abs(value) < 100 ? 1 : 0;
  return `${value.toLocaleString(undefined, { maximumFractionDigits: digits })}\u00a0W`;
}

export const clock = (time) => new Date(time).toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit" });
export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const level = (percent) => (percent == null ? "unavailable" : percent === 0 ? "off" : `${Math.round(percent)}%`);
export const card = (title, ...content) => el("section.card", el("h2", title), content);
export const field = (label, input) => el("label", label, input);
export const figures = (pairs) => el("dl.figures", pairs.map(([name, value]) => el("div", el("dt", name), el("dd", value))));
export const select = (attributes, options, chosen) =>
  el("select", attributes, options.map(([value, text]) => el("option", { value, selected: value === chosen }, text)));

/** A heading that starts with `#` is a column of numbers. */
export function table(headings, rows) {
  const cell = (tag, column, content) => el(headings[column].startsWith("#") ? `${tag}.number` : tag, content);
  return el("table",
    el("thead", el("tr", headings.map((heading, column) => cell("th", column, heading.replace("#", ""))))),
    el("tbody", rows.map((row) => el("tr", row.map((content, column) => cell("td", column, content))))));
}

export const SOURCES = {
  setting: "as set",
  sensor: "from its sensor",
  learned: "learned from its sensor",
  meter: "estimated from the meter",
  set_point: "estimated for its set point",
  rating: "estimated from its rating",
  typical: "a typical figure",
};
