// Deciding: what each key asks, sends and reports.

import { get, post } from "./api.js";
import { ask, askForNode, confirm, matching } from "./dialogs.js";
import { h } from "./dom.js";
import { commandButton } from "./keys.js";
import { capital, count, number, PAST, tell } from "./parts.js";

const SAMPLE = 8;
const MOST_ENDINGS = 6;
let who = null;

export function signedAs(name) {
  who = name;
  document.getElementById("who").textContent = name ?? "Your name";
}

export async function sign() {
  const submit = (name) => signedAs((localStorage.who = name.slice(0, 80)));
  await ask({
    title: "Your name, as others will see it on your decisions",
    text: who ?? "",
    free: true,
    submit,
  });
}

async function mayDecide() {
  if (document.body.classList.contains("read-only")) throw new Error("This server is read-only.");
  if (!who) await sign();
  return Boolean(who);
}

// The undo key takes back what was done on this page, and never a spreadsheet that was loaded under the same name.
let done = [];

function report({ batch }, message) {
  if (batch === null) return tell("That was already so.");
  done.push({ batch, message });
  tell(message, { action: commandButton("undo", "Undo") });
}

/** Withdraw a batch, by default the last one made here, and call `changed` with its nodes' ids. */
export async function undo(changed, { batch, message } = done.at(-1) ?? {}) {
  if (!(await mayDecide())) return;
  if (!batch)
    return tell("Nothing to undo since the page was loaded. Earlier decisions are under Decisions.");
  done = done.filter((each) => each.batch !== batch); // first, so that a refusal does not block earlier ones
  const { ids } = await post("undo", { batch, who });
  tell(`Undone: ${message}`);
  await changed(ids);
}

async function send(card, decision, value = "", ending = "") {
  const receipt = await post("decisions", {
    who,
    decisions: [{ id: card.id, decision, value, seen: card.version }],
  });
  report(receipt, `${PAST[decision]} “${card.label}”${ending}`);
  return true;
}

function rename(card) {
  const detail = get("node", { id: card.id });
  async function suggest() {
    const { groups, aliases, queries } = await detail;
    const options = [
      ...(groups[0]?.graph?.runners_up ?? []).map(([label]) => ({ label, note: "runner-up" })),
      ...aliases.map(({ alias }) => ({ label: alias, note: "alias" })),
      ...queries.map(({ text }) => ({ label: text, note: "query" })),
    ];
    const first = ({ label }, place) => options.findIndex((other) => other.label === label) === place;
    return options
      .filter((option, place) => option.label !== card.label && first(option, place))
      .slice(0, SAMPLE);
  }
  const submit = (label) => send(card, "rename", label, ` to “${label}”`);
  return ask({ title: `Rename “${card.label}”`, text: card.label, free: true, suggest, submit });
}

/** The nodes named by an ending of the label, where both languages put the head. Longer endings first. */
async function heads(label) {
  const starts = [...label.matchAll(/\p{sc=Han}|[^\s\p{sc=Han}]+/gu)].map((unit) => unit.index);
  const endings = starts
    .slice(1)
    .slice(-MOST_ENDINGS)
    .map((start) => matching(label.slice(start), 2));
  return (await Promise.all(endings)).flat().filter((node) => node.match === "name");
}

const noted = (nodes, note) => nodes.map((node) => ({ ...node, note: `${note} · ${node.score.toFixed(2)}` }));
const notBelow = (card) => (node) => !node.path.some(({ id }) => id === card.id);

function merge(card) {
  async function offered() {
    const asked = [get("node", { id: card.id }), matching(card.label), heads(card.label)];
    const [{ parents }, similar, shorter] = await Promise.all(asked);
    const namesakes = similar.filter((node) => node.match === "name");
    return [...namesakes, ...noted(parents, "its parent"), ...shorter, ...similar.filter(notBelow(card))];
  }
  const submit = (other) => send(card, "merge", other.id, ` into “${other.label}”`);
  return askForNode({ title: `Merge “${card.label}” into…`, except: card.id, offered, submit });
}

function move(card) {
  async function offered() {
    const [{ candidates, parents }, shorter] = await Promise.all([
      get("node", { id: card.id }),
      heads(card.label),
    ]);
    const others = shorter.filter(notBelow(card)).filter((node) => !parents.some(({ id }) => id === node.id));
    return [
      ...noted(candidates, "candidate"),
      ...others,
      ...noted(parents.length > 1 ? parents : [], "only this parent"),
    ];
  }
  const submit = (other) => send(card, "move", other.id, ` under “${other.label}”`);
  return askForNode({ title: `Move “${card.label}” under…`, except: card.id, offered, submit });
}

/** Accept or reject all that passes a filter, after showing how much that is. */
export async function decideAll(decision, filter, where) {
  if (!(await mayDecide())) return false;
  const { total, items, revision } = await get("queue", { ...filter, limit: SAMPLE });
  if (!total) return tell(`There is nothing to decide ${where}.`);
  const sample = items.map((item) => h("li", item.label));
  const list = h("ul.sample", sample, total > SAMPLE && h("li.none", `and ${number(total - SAMPLE)} more`));
  const verb = `${capital(decision)} ${count(total, "item")}`;
  if (!(await confirm(`${verb} ${where}?`, list, verb))) return false;
  tell("Deciding…");
  const receipt = await post("bulk", { who, decision, filter, total, seen: revision });
  report(receipt, `${PAST[decision]} ${count(receipt.decided, "item")} ${where}`);
  return true;
}

/**
 * The commands that decide. `selected` gives the card to act on. `changed` gets the ids to show anew,
 * and the decision if one was made; with no ids, anything may have changed.
 */
export function decisionCommands(selected, changed) {
  const verdict = (decision) => (card) => send(card, decision);
  const onNode = (act) => (card) => {
    if (card.kind === "substitution") throw new Error("A substitution can only be accepted or rejected.");
    return act(card);
  };
  const single = (decision, act) => async () => {
    const card = selected();
    if (!card || !(await mayDecide())) return;
    if (card.into)
      throw new Error(`“${card.label}” was merged into another node. Open that one to decide on it.`);
    const decided = await act(card).catch(async (error) => {
      if (error.conflict) await changed([card.id]);
      throw error;
    });
    if (decided) await changed([card.id], decision);
  };
  const subtree = (decision) => async () => {
    const card = selected();
    const where = `still open at or below “${card?.label}”`;
    if (card && (await decideAll(decision, { under: card.id }, where))) await changed();
  };
  return {
    accept: single("accept", verdict("accept")),
    reject: single("reject", verdict("reject")),
    rename: single("rename", onNode(rename)),
    merge: single("merge", onNode(merge)),
    move: single("move", onNode(move)),
    acceptAll: subtree("accept"),
    rejectAll: subtree("reject"),
    undo: () => undo((ids) => changed(ids.length === 1 ? ids : undefined)),
  };
}
