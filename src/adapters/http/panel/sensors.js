// The card that chooses the sensors that planning reads.

import { api } from "./api.js";
import { grid, selectField, textField } from "./forms.js";
import { card, el, note, toast } from "./parts.js";
import { t } from "./texts.js";

const SINGLE = ["meter", "battery_power", "outdoor_temperature", "outdoor_illuminance", "outdoor_lights"];
const FEEDS = ["price", "export_price", "solar_forecast"];

export async function sensors() {
  const roles = await api("sensors");
  const options = (role) => ({ label: t(`sensor-${role}`), hint: roles[role].in_file != null && t("file-wins", { names: t(`sensor-${role}`) }) });
  const textOf = ({ in_file, chosen }) => [in_file ?? chosen ?? []].flat().join(", ");

  function saving(role, field) {
    field.show(textOf(roles[role]));
    field.input.disabled = roles[role].in_file != null;
    field.input.addEventListener("change", async () => {
      try {
        await api("sensors", "PATCH", { [role]: field.value() });
        toast(t("saved-setting"));
      } catch (error) {
        field.complain(error.message);
      }
    });
    return field;
  }

  const pickers = SINGLE.map((role) => {
    const { candidates, in_use, chosen } = roles[role];
    const name = !chosen && candidates.find((own) => own.entity_id === in_use)?.name;
    const pairs = new Map([["", name ? t("automatic-found", { name }) : t("automatic")], ...candidates.map((own) => [own.entity_id, own.name])]);
    // One that has gone is still what is stored.
    if (!pairs.has(textOf(roles[role]))) pairs.set(textOf(roles[role]), textOf(roles[role]));
    return saving(role, selectField(options(role), [...pairs]));
  });
  // A feed may be several entities or a number, so it is typed, with the candidates as suggestions.
  const feeds = FEEDS.map((role) => saving(role, textField(options(role), { list: `${role}-candidates`, placeholder: t("automatic") })));
  const suggestions = FEEDS.map((role) => el("datalist", { id: `${role}-candidates` }, roles[role].candidates.map((own) => el("option", { value: own.entity_id }, own.name))));
  return card(t("sensors"), note(t("sensors-about")), grid(pickers, feeds), suggestions);
}
