import { api, card, el, field, select } from "./parts.js";

// They outlast a visit to another page.
const lines = el("ul.talk", { role: "log", tabindex: 0, "aria-label": "The conversation" });
let conversation;

export async function chat(page) {
  async function onsubmit(event) {
    event.preventDefault();
    const text = input.value;
    input.value = "";
    lines.append(el("li.own", text));
    const reply = await api("messages", "POST", { text, conversation, room: room.value || null, language: language.value || null });
    conversation = reply.conversation;
    lines.append(el("li", reply.text, reply.reading.map((line) => el("code", line))));
    lines.scrollTop = lines.scrollHeight;
  }

  const rooms = (await api("rooms")).rooms.filter((room) => room.id).map((room) => [room.id, room.name]);
  const room = select({}, [["", "No room"], ...rooms]);
  const language = select({}, [["", "The home's"], ["en", "English"], ["de", "Deutsch"]]);
  const input = el("input.grow", { required: true, maxlength: 1000, autocomplete: "off", placeholder: "Which lights are on?", "aria-label": "Your sentence" });
  page.append(card("Chat",
    el("p.quiet", "It acts on your home, as Assist would. Under each reply is how the sentence was read."),
    el("div.row", field("Said in", room), field("Language", language)),
    lines, el("form.row", { onsubmit }, input, el("button.main", "Send"))));
  input.focus();
}
