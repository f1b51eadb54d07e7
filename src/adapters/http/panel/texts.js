// The panel's words, and figures and times as the home writes them.

/** What `api/home` said. */
export const home = {};
export let language = "en";
export let languages = [];
let [texts, locale] = [{}, undefined];

/** Home Assistant's own state, if the panel is in its frame. */
export function hass() {
  try {
    return parent.document.querySelector("home-assistant")?.hass;
  } catch {
    return undefined; // The frame is another site's.
  }
}

export async function loadTexts() {
  const wanted = [localStorage.getItem("steward-language"), hass()?.language, ...navigator.languages].filter(Boolean);
  const response = await fetch(`texts.json?${new URLSearchParams({ languages: wanted.join(",") })}`);
  if (!response.ok) throw new Error(response.statusText);
  ({ language, languages, texts } = await response.json());
  locale = navigator.languages.find((tag) => tag.startsWith(`${language}-`)) ?? language;
  document.documentElement.lang = language;
}

/** Values go in as they are, in one pass, so a name is never read as a variable. */
export function t(key, values = {}) {
  if (!Object.hasOwn(texts, key)) console.error(`There is no text for ${key}`);
  return (texts[key] ?? key).replace(/\{\$(\w+)\}/g, (_, name) => values[name]);
}

export const number = (value, digits = 1) => value.toLocaleString(locale, { maximumFractionDigits: digits });
/** For a form's field, which takes no thousands separator. */
export const typed = (value) => value.toLocaleString(locale, { maximumFractionDigits: 2, useGrouping: false });
export const watts = (value) => (value == null ? "–" : `${number(value, Math.abs(value) < 100 ? 1 : 0)}\u00a0W`);
export const percent = (value) => (value / 100).toLocaleString(locale, { style: "percent" });
export const level = (value) => (value == null ? t("unavailable") : value === 0 ? t("off") : percent(value));
export const list = (items, type = "conjunction") => new Intl.ListFormat(locale, { type }).format(items);
export const nameOfLanguage = (code) => new Intl.DisplayNames(code, { type: "language" }).of(code).replace(/^./, (first) => first.toUpperCase());
export const capital = (text) => text.replace(/^./, (first) => first.toUpperCase());

export function money(value, currency = home.currency, digits = 2) {
  if (value == null) return "–";
  const style = /^[A-Z]{3}$/.test(currency) ? { style: "currency", currency } : {};
  return value.toLocaleString(locale, { ...style, minimumFractionDigits: 2, maximumFractionDigits: digits });
}

export function span(seconds) {
  const [unit, size] = seconds >= 3600 && seconds % 1800 === 0 ? ["hour", 3600] : ["minute", 60];
  return (seconds / size).toLocaleString(locale, { style: "unit", unit, unitDisplay: "long", maximumFractionDigits: 1 });
}

const isFahrenheit = () => home.temperature_unit === "°F";
export const inHomeScale = (celsius) => Math.round((isFahrenheit() ? celsius * 1.8 + 32 : celsius) * 10) / 10;
export const inCelsius = (degrees) => (isFahrenheit() ? (degrees - 32) / 1.8 : degrees);
export const degrees = (celsius) => `${number(inHomeScale(celsius))}\u00a0${home.temperature_unit}`;

export const written = (time, options, as = locale) => new Date(time).toLocaleString(as, { timeZone: home.time_zone, ...options });
export const clock = (time) => written(time, { timeStyle: "short" });
export const moment = (time) => written(time, { dateStyle: "medium", timeStyle: "short" });

/** A time of day, with its day if that is needed to tell which is meant. */
export function soon(time) {
  const hours = Math.abs(new Date(time) - Date.now()) / 3.6e6;
  return hours < 20 ? clock(time) : hours < 144 ? `${written(time, { weekday: "short" })} ${clock(time)}` : moment(time);
}
