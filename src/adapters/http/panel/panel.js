import { chat } from "./chat.js";
import { history } from "./history.js";
import { loads } from "./loads.js";
import { now } from "./now.js";
import { api, attempt, card, el, field, fill, update } from "./parts.js";
import { plan } from "./plan.js";
import { setup } from "./setup.js";
import { wishes } from "./wishes.js";

// A page fills its element, and may return a function that is called with each new status.
const PAGES = { now, plan, loads, chat, wishes, history, setup };
const MODES = { paused: "Steward is paused, and changes no loads.", trial: "Trial mode: Steward records what it would do, and changes nothing." };
const [main, banner] = [document.querySelector("main"), document.getElementById("banner")];
let refresh;
let missing = 0;

/** Under ingress, Home Assistant's own choice of light or dark counts, and not the system's. */
function followTheme() {
  try {
    const dark = parent.document.querySelector("home-assistant")?.hass?.themes?.darkMode;
    if (dark != null) document.documentElement.dataset.theme = dark ? "dark" : "light";
  } catch {
    // The frame around the panel is another site's.
  }
}

function askForToken() {
  const input = el("input", { type: "password", required: true, autocomplete: "current-password" });
  const onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.setItem("token", input.value.trim());
    location.reload();
  };
  const title = sessionStorage.getItem("token") ? "That token is wrong" : "This Steward needs its token";
  fill(main, card(title, el("form.row.fields", { onsubmit }, field("The setting http.token", input), el("button.main", "Open"))));
}

function announce(text) {
  banner.hidden = !text;
  update(banner, text, () => [text, " ", el("a", { href: "#setup" }, "Setup")]);
}

async function poll() {
  followTheme();
  try {
    const status = await api("status");
    const unfinished = missing > 0 && location.hash !== "#setup" && "Something is still missing.";
    announce(MODES[status.state] ?? unfinished);
    await refresh?.(status);
  } catch (error) {
    if (error.status === 401) throw error;
    announce(error.message);
  }
}

async function show() {
  const name = Object.hasOwn(PAGES, location.hash.slice(1)) ? location.hash.slice(1) : "now";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  const page = el("div.stack");
  fill(main, page);
  refresh = null;
  const follow = await PAGES[name](page);
  if (page.isConnected) refresh = follow;
  await poll();
  missing = (await api("checklist")).items.filter((item) => item.mark === "missing").length;
}

try {
  await poll();
  fill(document.querySelector("nav"), Object.keys(PAGES).map((name) => el("a", { href: `#${name}` }, name[0].toUpperCase() + name.slice(1))));
  addEventListener("hashchange", attempt(show));
  setInterval(attempt(() => document.hidden || poll()), 2000);
  await attempt(show)();
} catch {
  askForToken();
}
