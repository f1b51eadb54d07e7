import { api, query } from "./api.js";
import { chosenLanguage, say } from "./chat.js";
import { form, grid, optionsOf, selectField, textField, throttled, valuesOf } from "./forms.js";
import { attempt, button, card, el, fill, note, paged, tabs, toast } from "./parts.js";
import { home, moment, nameOfLanguage, t } from "./texts.js";

export async function teach(page) {
  const lessons = el("ul.lined");
  /** The missed sentence that is being taught. */
  let source;

  function showLessons({ items }) {
    const entry = ({ id, said, means, name, entity_id, language }) => el("li", el("div.row",
      el("div.grow.wide", means ? t("taught-sentence", { said, means }) : t("taught-word", { said, name: name ?? `${entity_id} (${t("unavailable")})` }), means && el("div.hint", nameOfLanguage(language))),
      button(t("remove"), async () => showLessons(await api(`taught/${id}`, "DELETE")), { "aria-description": said })));
    fill(lessons, items.map(entry), items.length === 0 && el("li.quiet", t("taught-none")));
  }

  async function dismiss(item) {
    await api(`missed/${item.id}`, "DELETE");
    await missed.load();
  }

  function begin(item) {
    source = item;
    sentence.said.show(item.text);
    word.said.show("");
    sentence.language.show(item.language.split(/[-_]/)[0].toLowerCase());
    (sentenceForm.hidden ? word.said : sentence.means).input.focus();
  }

  const miss = (item) => el("li",
    el("div", el("strong", item.text), el("div.quiet", item.reply), el("div.hint", moment(item.at))),
    el("div.row", [
      [t("teach"), () => begin(item)],
      [t("try-again"), () => ((location.hash = "chat"), say(item.text, item.language))],
      [t("dismiss"), () => dismiss(item)],
    ].map(([label, work]) => button(label, work, { "aria-description": item.text }))));

  async function fetchMissed(earlier) {
    const { items, before } = await api(`history/missed${earlier.length ? query({ before: earlier.at(-1).id }) : ""}`);
    return [items, before != null];
  }

  const learn = (fields) => async () => {
    const lesson = valuesOf(fields);
    if (!lesson) return;
    showLessons(await api("taught", "POST", lesson));
    toast(t("taught-done"));
    for (const own of [fields.said, fields.means]) own?.show("");
    if (source?.text.toLowerCase().includes(lesson.said.toLowerCase())) await dismiss(source).catch(() => {});
    source = null;
  };

  async function findDevices() {
    const asked = search.input.value;
    const { items } = await api(`devices${query({ search: asked })}`);
    if (asked === search.input.value) fill(word.entity_id.input, optionsOf(items.map(({ entity_id, name, room }) => [entity_id, room ? `${name} (${room})` : name])));
  }

  const spoken = (chosenLanguage() ?? home.language).split(/[-_]/)[0];
  const sentence = {
    said: textField({ label: t("teach-said"), required: true }, { maxlength: 1000 }),
    means: textField({ label: t("teach-means"), hint: t("teach-means-hint"), required: true }, { maxlength: 1000 }),
    language: selectField({ label: t("language") }, home.languages.map((code) => [code, nameOfLanguage(code)]), spoken),
  };
  const word = { said: textField({ label: t("teach-word"), required: true }, { maxlength: 100 }), entity_id: selectField({ label: t("teach-device"), required: true }, []) };
  const search = textField({ label: t("teach-search") }, { type: "search", oninput: throttled(attempt(findDevices)) });
  const saving = () => el("div", el("button.main", t("save")));
  const sentenceForm = form(learn(sentence), sentence.said.node, sentence.means.node, grid(sentence.language), saving());
  const wordForm = form(learn(word), word.said.node, grid(search, word.entity_id), saving());
  const choose = (kind) => ([sentenceForm.hidden, wordForm.hidden] = [kind === "word", kind !== "word"]);
  choose("sentence");
  const missed = paged(fetchMissed, miss, () => t("missed-none"));
  await Promise.all([missed.load(), api("taught").then(showLessons), findDevices()]);
  page.append(el("div.split.even",
    el("div", card(t("missed"), note(t("missed-about")), missed.node)),
    el("div.stack",
      card(t("teach-new"), tabs(t("teach-new"), [["sentence", t("teach-a-sentence")], ["word", t("teach-a-word")]], "sentence", choose), sentenceForm, wordForm),
      card(t("taught"), lessons))));
}
