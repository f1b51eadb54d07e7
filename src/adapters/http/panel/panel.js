import { api } from "./api.js";
import { chat } from "./chat.js";
import { day } from "./day.js";
import { form, textField } from "./forms.js";
import { history } from "./history.js";
import { loads } from "./loads.js";
import { now } from "./now.js";
import { card, el, fill, icon, update } from "./parts.js";
import { plan } from "./plan.js";
import { setup } from "./setup.js";
import { teach } from "./teach.js";
import { hass, home, loadTexts, t } from "./texts.js";
import { wishes } from "./wishes.js";

// A page fills its element, and may return a function that is called with each new status.
const PAGES = { now, day, plan, loads, chat, teach, wishes, history, setup };
const EVERY = 2000;
const [main, nav, banner] = ["main", "nav", "#banner"].map((selector) => document.querySelector(selector));
/** The page that is open. Until it has loaded, each poll tries again. */
let open;
let isMissing = false;

const pause = () => new Promise((done) => setTimeout(done, EVERY));

/** Under ingress, Home Assistant's own choice of light or dark counts, and not the system's. */
function followTheme() {
  const dark = hass()?.themes?.darkMode;
  if (dark != null) document.documentElement.dataset.theme = dark ? "dark" : "light";
}

function askForToken() {
  const token = textField({ label: t("token-label") }, { type: "password", autocomplete: "current-password" });
  const submit = () => (sessionStorage.setItem("token", token.input.value.trim()), location.reload());
  open = null;
  fill(nav);
  fill(main, card(t(sessionStorage.getItem("token") ? "token-wrong" : "token-needed"), form(submit, token.node, el("div", el("button.main", t("token-open"))))));
}

function announce(text) {
  banner.hidden = !text;
  update(banner, text, " ", open?.name !== "setup" && el("a", { href: "#setup" }, t("page-setup")));
}

async function load(page) {
  // Setup must open while Home Assistant is away, since it says why.
  await api("home").then((answer) => Object.assign(home, answer), (error) => (page.name === "setup" && error.status === 503) || Promise.reject(error));
  if (page !== open) return;
  const node = el(`div.stack.page-${page.name}`);
  fill(main, node);
  page.refresh = await PAGES[page.name](node);
  isMissing = (await api("checklist")).items.some((item) => item.mark === "missing");
}

async function poll(page = open) {
  if (!page) return;
  followTheme();
  try {
    await (page.loading ??= load(page).catch((error) => ((page.loading = null), Promise.reject(error))));
    const status = await api("status");
    if (page !== open) return;
    const mode = ["paused", "trial"].includes(status.state) && t(`banner-${status.state}`);
    announce(mode || (isMissing && page.name !== "setup" && t("banner-missing")));
    await page.refresh?.(status);
  } catch (error) {
    if (error.status === 401) askForToken();
    else announce(error.message);
    if (page === open && page.name === "setup") await page.refresh?.().catch(() => {});
  }
}

function show() {
  const name = Object.hasOwn(PAGES, location.hash.slice(1)) ? location.hash.slice(1) : "now";
  for (const link of nav.children) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${t(`page-${name}`)} · Steward`;
  fill(main);
  open = { name };
  return poll();
}

followTheme();
while (!(await loadTexts().then(() => true, () => false))) await pause();
nav.ariaLabel = t("pages");
fill(nav, Object.keys(PAGES).map((name) => el("a", { href: `#${name}`, title: t(`page-${name}`) }, icon(name), el("span", t(`page-${name}`)))));
addEventListener("hashchange", show);
// A page has changed something, and wants to show it at once.
addEventListener("changed", () => poll());
await show();
for (;;) {
  await pause();
  if (!document.hidden) await poll();
}
