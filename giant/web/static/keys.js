// Commands: each has one key, and any element with data-command runs it too.

import { h } from "./dom.js";
import { tell } from "./parts.js";

export const KEYS = {
  Decide: {
    accept: ["a", "Accept"],
    reject: ["r", "Reject"],
    rename: ["e", "Rename"],
    merge: ["m", "Merge into another node"],
    move: ["v", "Move under another node"],
    skip: ["s", "Skip"],
    undo: ["u", "Undo"],
    acceptAll: ["A", "Accept all in the filter or subtree"],
    rejectAll: ["R", "Reject all in the filter or subtree"],
  },
  Look: {
    next: ["j", "Next (or ↓)"],
    previous: ["k", "Previous (or ↑)"],
    expand: ["l", "Open a branch (or →)"],
    collapse: ["h", "Close a branch (or ←)"],
    open: ["o", "The node's own page (or Enter)"],
    scroll: ["d", "Scroll through the evidence"],
    locate: ["b", "Show in the tree"],
    subtree: ["q", "Queue of its subtree"],
    filter: ["f", "Filters; Esc leaves them"],
  },
  Go: {
    search: ["/", "Search"],
    queue: ["1", "Queue"],
    browse: ["2", "Browse"],
    overview: ["3", "Overview"],
    decisions: ["4", "Decisions"],
    sign: ["n", "Change your name"],
    theme: ["t", "Light or dark"],
    help: ["?", "These keys"],
  },
};
const ALL = Object.assign({}, ...Object.values(KEYS));
const COMMANDS = {
  ...Object.fromEntries(Object.entries(ALL).map(([command, [key]]) => [key, command])),
  ...{ ArrowDown: "next", ArrowUp: "previous", ArrowRight: "expand", ArrowLeft: "collapse", Enter: "open" },
};
const ASKING = ["rename", "merge", "move", "acceptAll", "rejectAll", "search", "filter", "sign"];

export const keyCap = (command) => h("kbd", ALL[command][0].replace(/[A-Z]/, "⇧$&"));
export const commandButton = (command, text, look = "") =>
  h(`button.${look}`, { "data-command": command }, text, keyCap(command));

const waiting = [];

/** Run one task after another, so that quick keys each meet the node that the last one left selected. */
export async function inTurn(task, command = null) {
  if (waiting.push({ task, command }) > 1) return;
  document.body.ariaBusy = "true";
  while (waiting.length) {
    try {
      await waiting[0].task();
      waiting.shift();
    } catch (error) {
      waiting.length = 0; // the keys typed ahead were meant for a state that did not come
      tell(error.message, { trouble: true });
    }
  }
  document.body.ariaBusy = "false";
}

function commandOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return null;
  if (event.target.closest("input, select, textarea") || document.querySelector("dialog[open]")) return null;
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return null;
  const letter = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase(); // Caps Lock is not Shift
  const command = COMMANDS[event.key.length === 1 ? letter : event.key];
  return event.repeat && command in KEYS.Decide ? null : command;
}

/** `find` gives the function that a command means in the present view. */
export function listen(find) {
  function start(command, event) {
    if (!command || !(find(command) || waiting.length)) return;
    event.preventDefault();
    // Letters typed for a box that is about to open must not accept and reject.
    if (waiting.some((each) => ASKING.includes(each.command))) return;
    if (document.querySelector("#notice.trouble")) tell("");
    inTurn(() => find(command)?.(), command);
  }
  document.addEventListener("keydown", (event) => start(commandOf(event), event));
  document.addEventListener("click", (event) =>
    start(event.target.closest("[data-command]")?.dataset.command, event),
  );
}
