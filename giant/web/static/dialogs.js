// Questions, asked in a modal dialog. Each resolves to its answer, or to undefined if it is dismissed.

import { get, newestOnly } from "./api.js";
import { fill, h } from "./dom.js";
import { number, pathText } from "./parts.js";

export function showDialog(title, content, hint) {
  const dialog = h("dialog", { "aria-label": title }, h("div", h("h1", title), content, h("p.hint", hint)));
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  const closed = new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.remove())));
  return { close: () => dialog.close(), closed };
}

export async function confirm(title, content, verb, hint = "You can undo it in one step.") {
  let agreed;
  const answer = (value) => () => {
    agreed = value;
    dialog.close();
  };
  const buttons = h(
    "p.buttons",
    h("button", { onclick: answer(undefined) }, "Cancel"),
    h("button.primary", { autofocus: true, onclick: answer(true) }, verb),
  );
  const dialog = showDialog(title, [content, buttons], hint);
  await dialog.closed;
  return agreed;
}

/**
 * A text box over a list of { label, note }, which `suggest` gives for the text.
 * With `free`, the text is the answer and the list only fills it in; else an option is.
 * `submit` acts on the answer: if it is refused, the reason shows and the dialog stays.
 */
export async function ask({ title, text = "", placeholder, free = false, suggest = () => [], submit }) {
  let [options, chosen, result, busy] = [[], -1, undefined, false];
  const input = h("input", {
    value: text,
    placeholder,
    "aria-label": title,
    autocomplete: "off",
    role: "combobox",
  });
  const list = h("ul.options", { role: "listbox", "aria-label": "Suggestions" });
  const fault = h("p.fault", { role: "alert" });

  function choose(place) {
    chosen = place;
    [...list.children].forEach((item, each) => (item.ariaSelected = each === place));
    list.children[place]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", `option-${place}`);
    if (free && options[place]) input.value = options[place].label;
  }

  const update = newestOnly(suggest, (found) => {
    options = found;
    const item = (option, place) => {
      const onclick = () => (choose(place), finish());
      return h(
        "li",
        { id: `option-${place}`, role: "option", onclick },
        h("b", option.label),
        h("span", option.note),
      );
    };
    fill(list, options.map(item));
    list.classList.toggle("fruitless", !free && !options.length && input.value.trim() !== "");
    choose(free ? -1 : 0);
  });
  let updated = update(text);

  async function finish() {
    if (busy) return;
    busy = true;
    try {
      await updated; // Enter may come before the matches of the last letter
      const answer = free ? input.value.trim() : options[chosen];
      if (!answer) return;
      result = submit(answer);
      await result;
      dialog.close();
    } catch (error) {
      if (error.conflict) return dialog.close(); // the caller shows what the other person did
      result = undefined;
      fault.textContent = error.message;
    } finally {
      busy = false;
    }
  }

  input.addEventListener("input", () => {
    fault.textContent = "";
    updated = update(input.value);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === 229) return; // these keys belong to the input method
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || event.key === "Enter") event.preventDefault();
    if (step) choose(Math.max(0, Math.min(chosen + step, options.length - 1)));
    if (event.key === "Enter") finish();
  });
  const dialog = showDialog(title, [input, fault, list], "↑ ↓ choose · Enter confirms · Esc cancels");
  input.select();
  await dialog.closed;
  return result;
}

/** Ask for a node. `offered` gives the options to show until something is typed. */
export function askForNode({ title, except, offered = () => [], submit }) {
  async function suggest(text) {
    const options = text.trim() ? await matching(text) : await offered();
    return options.filter(
      ({ id }, place) => id !== except && options.findIndex((o) => o.id === id) === place,
    );
  }
  return ask({ title, placeholder: "Search labels, aliases and queries", suggest, submit });
}

export async function matching(text, limit = 12) {
  const found = await get("search", { q: text, limit });
  const note = (node) =>
    [node.kind, pathText(node.path.slice(-2)), number(node.demand)].filter(Boolean).join(" · ");
  return found.filter((node) => node.status !== "rejected").map((node) => ({ ...node, note: note(node) }));
}
