import { api, card, el, field, fill, select, toast } from "./parts.js";

const PAGE = 50;
const LIKES = [["coolest", "Coolest, °C (20)"], ["warmest", "Warmest, °C (23)"], ["brightness", "Brightness, %"]];
const SIGNS = { lessThan: "<", lessEqual: "≤", greaterThan: ">", greaterEqual: "≥", equals: "=" };
const UNITS = { level: "%", temperature: " °C" };

const words = (payload) =>
  Object.entries(payload).map(([key, value]) => (value === true ? key : value === false ? `not ${key}` : `${value}${UNITS[key] ?? ""}`)).join(", ");
const context = (conditions) =>
  conditions.map(({ fact, operator, threshold }) => `${fact.sensor ?? fact} ${SIGNS[operator]} ${threshold}`).join(" and ") || "always";

async function preferences() {
  const rooms = (await api("rooms")).rooms.filter((room) => room.id).map((room) => [room.id, room.name]);
  const inputs = LIKES.map(([name]) => el("input", { name, type: "number", step: "any" }));
  const path = () => `preferences${room.value ? `?${new URLSearchParams({ room: room.value })}` : ""}`;
  async function load() {
    const liked = await api(path());
    for (const input of inputs) input.value = liked[input.name] ?? "";
  }
  async function onsubmit(event) {
    event.preventDefault();
    await api(path(), "PUT", Object.fromEntries(inputs.map((input) => [input.name, input.value === "" ? null : input.valueAsNumber])));
    toast("Saved.");
  }
  const room = select({ onchange: load }, [["", "The whole home"], ...rooms]);
  await load();
  return el("form.form", { onsubmit }, field("For", room), LIKES.map(([, label], index) => field(label, inputs[index])), el("div", el("button", "Save")));
}

export async function wishes(page) {
  const [remembered, joined] = [el("ul.lined"), el("ul.lined")];

  async function signifiers(offset = 0) {
    const { items, total } = await api(`signifiers?offset=${offset}&limit=${PAGE}`);
    const entry = (own) => el("li", el("div.row",
      el("div.grow", `${own.room ?? "No room"}, ${own.intent}: `, el("strong", `${own.name} ${words(own.payload)}`), el("div.quiet", `When ${own.contexts.map(context).join(", or ")}`)),
      own.holds && el("span.chip", "holds now"),
      el("button", { onclick: () => api(`signifiers/${own.id}`, "DELETE").then(() => signifiers()) }, "Forget")));
    fill(remembered, offset > 0 && [...remembered.children], items.map(entry), total === 0 && el("li.quiet", "Nothing yet. Say “it's dark in here”, and agree to the plan."));
    more.hidden = offset + PAGE >= total;
  }

  function communities({ items }) {
    const entry = ({ name, rooms, received, left }) => el("li", el("div.row",
      el("div.grow", el("strong", name), el("div.quiet", left ? "Left" : `${rooms.join(", ") || "No room has joined"} · ${received} received`)),
      el("button", { onclick: () => api(`communities/${name}`, left ? "PUT" : "DELETE").then(communities) }, left ? "Join again" : "Leave")));
    fill(joined, items.map(entry), items.length === 0 && el("li.quiet", "None. They are joined in the settings, under communities."));
  }

  async function save() {
    const href = URL.createObjectURL(new Blob([await api("signifiers.ttl")], { type: "text/turtle" }));
    el("a", { href, download: "signifiers.ttl" }).click();
  }

  async function take({ target }) {
    const text = await target.files[0].text();
    target.value = "";
    toast(`Imported ${(await api("signifiers.ttl", "POST", text, "text/turtle")).imported}.`);
    await signifiers();
  }

  const more = el("button", { hidden: true, onclick: () => signifiers(remembered.children.length) }, "Show more");
  const file = el("input", { type: "file", accept: ".ttl", hidden: true, "aria-label": "A Turtle file", onchange: take });
  page.append(
    el("section.card", el("div.row", el("h2.grow", "Remembered plans"), el("button", { onclick: save }, "Export"), el("button", { onclick: () => file.click() }, "Import"), file),
      remembered, el("div", more)),
    card("Preferences", await preferences()), card("Communities", joined));
  await Promise.all([signifiers(), api("communities").then(communities)]);
}
