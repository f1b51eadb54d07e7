import { api, card, el, fill, toast, update } from "./parts.js";

const MARKS = { done: ["✓", "Done"], missing: ["✕", "Missing"], optional: ["○", "Optional"] };
const MODES = [
  ["active", "Active", "Steward does what it is asked."],
  ["trial", "Trial", "It records what it would have done and changes nothing, by voice either."],
  ["paused", "Paused", "It puts everything back and refuses events. Voice commands still work."],
];

const item = ({ mark, title, advice }) =>
  el("li.check", el(`span.${mark}`, { role: "img", "aria-label": MARKS[mark][1] }, MARKS[mark][0]), el("div", title, advice && el("div.quiet", advice)));

export function setup(page) {
  const [list, leaving, version] = [el("ul"), el("div.stack"), el("p.quiet")];
  let inUse = [];
  const choose = async ({ target }) => toast((await api("mode", "PUT", { mode: target.value })).message);
  const modes = MODES.map(([value, name, about]) =>
    el("label.tick", el("input", { type: "radio", name: "mode", value, onchange: choose }), el("span", name, el("div.quiet", about))));

  function confirmLeaving() {
    const yes = el("button.danger", { onclick: async () => (inUse = (await api("retirement", "PUT")).blueprints_in_use) }, "Yes, remove them");
    fill(leaving, el("p", "Automations that call Steward will fail from then on."), el("div.row", yes, el("button", { onclick: () => (leaving.shown = null) }, "No")));
    yes.focus();
  }

  const leave = (retired) => retired
    ? [el("p", "Everything is back, and Steward's scripts are gone. You can uninstall it, and choose another conversation agent for your assistants."),
      inUse.length > 0 && el("p", `These blueprints stay because your automations use them: ${inUse.join(", ")}.`),
      el("div", el("button", { onclick: () => api("retirement", "DELETE") }, "Set up again"))]
    : [el("p.quiet", "Puts every load back, and removes Steward's scripts, blueprints and entities from Home Assistant."),
      el("div", el("button.danger", { onclick: confirmLeaving }, "Prepare to uninstall"))];

  async function check() {
    const checklist = await api("checklist");
    update(list, checklist.items, () => checklist.items.map(item));
    update(leaving, [checklist.retired, inUse], () => leave(checklist.retired));
    version.textContent = `Steward ${checklist.version}`;
  }

  page.append(el("div.split", card("Checklist", list, version), el("div.stack", card("Mode", modes), card("Uninstalling", leaving))));
  return check().then(() => (status) => {
    page.querySelector(`[value=${["paused", "trial"].includes(status.state) ? status.state : "active"}]`).checked = true;
    return check();
  });
}
