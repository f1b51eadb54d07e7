import { api } from "./api.js";
import { grid, selectField } from "./forms.js";
import { button, el, fill, note } from "./parts.js";
import { home, list, nameOfLanguage, t } from "./texts.js";

const MOST_TURNS = 100;
/** The transcript may hold health readings, so it ends with the tab. */
const talk = JSON.parse(sessionStorage.getItem("steward-talk")) ?? { turns: [] };
for (const turn of talk.turns) turn.hasFailed = !turn.reply;
let show = () => {};

function keep() {
  talk.turns = talk.turns.slice(-MOST_TURNS);
  sessionStorage.setItem("steward-talk", JSON.stringify(talk));
  show();
}

const chosenRoom = () => (Object.hasOwn(home.rooms, localStorage.getItem("steward-room")) ? localStorage.getItem("steward-room") : null);
export const chosenLanguage = () => localStorage.getItem("steward-spoken") || null;

/** Says a sentence in the chosen room, and adds it to the transcript. */
export async function say(text, language = chosenLanguage()) {
  const turn = { text, language };
  talk.turns.push(turn);
  keep();
  try {
    turn.reply = await api("messages", "POST", { text, language, conversation: talk.conversation, room: chosenRoom() });
    talk.conversation = turn.reply.conversation;
  } catch {
    turn.hasFailed = true;
  }
  keep();
}

function reading({ text, kind, devices, unexplained, unsure }) {
  const facts = [
    t(`read-${kind}`), devices.length > 0 && t("read-devices", { names: list(devices) }),
    unexplained.length > 0 && t("read-unexplained", { words: unexplained.join(" ") }), unsure && t("read-unsure"),
  ];
  return el("div.hint", `${t("quoted", { text })}: ${facts.filter(Boolean).join(" · ")}`);
}

export function chat(page) {
  function lines(turn) {
    const again = () => (talk.turns.splice(talk.turns.indexOf(turn), 1), input.focus(), say(turn.text, turn.language));
    return [
      el(turn.reply ? "div.own" : "div.own.unsent", turn.text),
      turn.hasFailed && el("div.row.failed", el("span.fault", t("not-sent")), button(t("send-again"), again)),
      turn.reply && el("div.reply", turn.reply.text, turn.reply.understood.map(reading)),
    ];
  }

  function onsubmit() {
    if (input.value.trim()) say(input.value);
    input.value = "";
  }

  function remembered(key, label, pairs) {
    const field = selectField({ label }, pairs, localStorage.getItem(key) ?? "");
    field.input.addEventListener("change", () => localStorage.setItem(key, field.input.value));
    return field;
  }

  const room = remembered("steward-room", t("chat-room"), [["", t("no-room")], ...Object.entries(home.rooms)]);
  const language = remembered("steward-spoken", t("language"), [["", t("chat-home-language")], ...home.languages.map((code) => [code, nameOfLanguage(code)])]);
  const log = el("div.talk", { role: "log", tabindex: 0, "aria-label": t("chat-log") });
  const input = el("input.grow", { maxlength: 1000, autocomplete: "off", placeholder: t("chat-example"), "aria-label": t("chat-sentence") });
  page.append(el("section.card.chat", el("h2", t("page-chat")), grid(room, language), log, el("form.row", { onsubmit }, input, el("button.main", t("send")))));
  show = () => {
    fill(log, talk.turns.length ? talk.turns.map(lines) : note(t("chat-about")));
    log.scrollTop = log.scrollHeight;
  };
  show();
  input.focus();
}
