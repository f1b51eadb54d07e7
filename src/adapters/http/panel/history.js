import { api, query } from "./api.js";
import { runFacts, steps, titleOf, who } from "./claims.js";
import { chip, deviceIcon, el, figures, icon, note, paged, tabs } from "./parts.js";
import { capital, moment, t, watts } from "./texts.js";

function request({ at, event }) {
  const isEvent = ["reduce", "increase"].includes(event.kind);
  return el("li", el("details.event",
    el("summary", el("span.badge", event.load ? deviceIcon(event.load) : icon(event.kind ?? "history")), el("span.grow",
      el("strong", event.kind ? titleOf(event) : event.message), " ", event.trial && chip(t("mode-trial")), " ", event.status === "partial" && chip(t("falls-short"), "warn"),
      el("span.quiet.line", `${moment(at)} · `, el("bdi", capital(t("asked", { who: who(event.tag) })))))),
    el("div.stack.tight",
      isEvent && figures([[t("history-asked"), watts(event.requested_watts)], [t("history-planned"), watts(event.planned_watts)], [t("history-measured"), watts(event.measured_watts)]]),
      note(event.message), event.kind === "run" && runFacts(event).filter(Boolean).map((text) => note(text)), steps(event.steps ?? [], (step) => step.room))));
}

const message = ({ at, text, reply }) => el("li", el("div", el("strong", text), el("div.quiet", reply || t("reply-not-kept")), el("div.hint", moment(at))));

export async function history(page) {
  let shelf = "events";
  async function fetch(earlier) {
    const { items, before } = await api(`history/${shelf}${earlier.length ? query({ before: earlier.at(-1).id }) : ""}`);
    return [items, before != null];
  }
  const rows = paged(fetch, (item) => (item.event ? request(item) : message(item)), () => t("history-none"));
  const shelves = tabs(t("page-history"), [["events", t("requests")], ["messages", t("conversations")]], shelf, (chosen) => ((shelf = chosen), rows.load()));
  await rows.load();
  page.append(el("section.card", el("div.row", el("h2.grow", t("page-history")), shelves), rows.node));
}
