import { api, el, fill, moment, table, watts } from "./parts.js";

const event = ({ at, event }) => [
  [moment(at), " ", event.trial && el("span.chip", "trial"), event.status === "partial" && el("span.chip.warn", "fell short"), el("div.quiet", event.message)],
  watts(event.requested_watts), watts(event.planned_watts), watts(event.measured_watts),
];
const message = ({ at, text, reply }) => [[text, el("div.quiet", reply || "The reply was not kept.")], moment(at)];

const SHELVES = {
  events: ["Events", ["Event", "#Asked", "#Planned", "#Measured"], event],
  messages: ["Conversations", ["Said", "When"], message],
  misses: ["Not understood or not done", ["Said", "When"], message],
};

export async function history(page) {
  const content = el("div.stack");

  async function show(shelf, earlier = [], before = null) {
    const [, headings, row] = SHELVES[shelf];
    const answer = await api(`history/${shelf}${before ? `?before=${before}` : ""}`);
    const items = [...earlier, ...answer.items];
    for (const button of buttons) button.ariaPressed = button.name === shelf;
    fill(content, items.length ? table(headings, items.map(row)) : el("p.quiet", "Nothing yet."),
      answer.before && el("div", el("button", { onclick: () => show(shelf, items, answer.before) }, "Show older")));
  }

  const buttons = Object.entries(SHELVES).map(([name, [label]]) => el("button", { name, onclick: () => show(name) }, label));
  page.append(el("section.card", el("div.row", buttons), content));
  await show("events");
}
