// Starts the app: the bar at the top, links, and the commands that every view has.

import { sign, signedAs, undo } from "./actions.js";
import { get } from "./api.js";
import { showDialog } from "./dialogs.js";
import { h } from "./dom.js";
import { inTurn, keyCap, KEYS, listen } from "./keys.js";
import { section, tell, when } from "./parts.js";
import { draw, go, view } from "./router.js";

const POLL_MILLISECONDS = 30_000;
const root = document.documentElement;

function theme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = localStorage.theme = next === system ? "" : next;
}

function help() {
  const line = ([command, [, text]]) => h("li", keyCap(command), text);
  const groups = Object.entries(KEYS).map(([name, keys]) =>
    section(name, "", h("ul", Object.entries(keys).map(line))),
  );
  showDialog("Keys", h("div.keys", groups), "Esc closes");
}

const everywhere = {
  ...Object.fromEntries(
    ["queue", "browse", "overview", "decisions"].map((name) => [name, () => go(`/${name}`)]),
  ),
  search: () => go("/browse").then(() => view.commands?.search()),
  undo: () => undo(draw),
  sign,
  theme,
  help,
};

function followLink(event) {
  const anchor = event.target.closest("a[href^='/']:not([target])");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  inTurn(() => go(anchor.href));
}

function watchBuilds(shown) {
  const banner = document.getElementById("published");
  async function look() {
    const { build } = await get("state").catch(() => ({ build: shown })); // the next action reports it
    banner.hidden = build === shown;
    banner.textContent = `Build ${build} is published: reload`;
  }
  setInterval(look, POLL_MILLISECONDS);
  addEventListener("focus", look);
}

root.dataset.theme = localStorage.theme ?? "";
addEventListener("unhandledrejection", (event) => tell(event.reason.message, { trouble: true }));
addEventListener("popstate", () => inTurn(draw));
document.addEventListener("click", followLink);
listen((command) => view.commands?.[command] ?? everywhere[command]);
inTurn(async () => {
  const state = await get("state");
  const facts = [state.name, `build ${state.build}`, when(state.at), state.read_only && "read-only"];
  document.getElementById("build").textContent = facts.filter(Boolean).join(" · ");
  document.body.classList.toggle("read-only", state.read_only);
  signedAs(localStorage.who ?? state.user);
  watchBuilds(state.build);
  await draw();
});
