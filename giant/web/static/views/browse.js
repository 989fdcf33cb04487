// The tree, loaded branch by branch, and search as you type.

import { get, newestOnly, remember } from "../api.js";
import { h } from "../dom.js";
import { inTurn, keyCap } from "../keys.js";
import { link, number, pathText } from "../parts.js";
import { Workbench } from "../workbench.js";

const PAGE = 50;
const ROOT = "";

function describe({ card, depth, left, open }, status) {
  const indent = h("span.indent", { style: { width: `${16 * (depth ?? 0)}px` } });
  if (!card) return [indent, h("span.twist"), h("span.text.note", `${number(left)} more…`)];
  const figure = h("span.figure", { title: "Clicks at and below it" }, number(card.demand));
  if (depth === undefined) {
    const note = [card.kind, card.match === "query" && "by a query", pathText(card.path.slice(-2))];
    return [
      status,
      h("span.text", h("span.label", card.label), h("span.note", note.filter(Boolean).join(" · "))),
      figure,
    ];
  }
  const twist = h(`span.twist.${card.children ? (open ? "open" : "closed") : ""}`);
  const label = h(
    `span.label.${card.kind}`,
    card.label,
    card.children > 0 && h("span.note", number(card.children)),
  );
  return [indent, twist, h("span.text", label), status, figure];
}

class Browser extends Workbench {
  branches = new Map(); // the open ones: id → { total, items, offset }
  text = "";

  async open(id, more = false) {
    const { items: had = [], offset = 0 } = (more && this.branches.get(id)) || {};
    const { total, items } = await get("children", { id, offset, limit: PAGE });
    const fresh = items.filter((card) => !had.some((other) => other.id === card.id));
    this.branches.set(id, { total, items: [...had, ...fresh], offset: offset + PAGE });
  }

  /** Open the path to a node. A step that lies beyond its parent's first page is added to that page. */
  async reveal(id) {
    const node = id && (await get("node", { id, limit: 0 }).catch(() => null));
    const steps = node?.path && !["rejected", "retired"].includes(node.status) ? [...node.path, node] : [];
    let parent = ROOT;
    for (const step of steps) {
      if (!this.branches.has(parent)) await this.open(parent);
      const { items } = this.branches.get(parent);
      if (!items.some((card) => card.id === step.id))
        items.push(await get("node", { id: step.id, limit: 0 }));
      parent = step.id;
    }
  }

  rowsUnder(parent, depth) {
    const { total, items } = this.branches.get(parent);
    const rows = items.flatMap((card) => {
      const open = this.branches.has(card.id);
      const activate = (event) => event.target.closest(".twist") && this.toggle(!open);
      return [{ card, depth, open, activate }, ...(open ? this.rowsUnder(card.id, depth + 1) : [])];
    });
    const activate = () => this.open(parent, true).then(() => this.drawTree());
    return items.length < total ? [...rows, { depth, left: total - items.length, activate }] : rows;
  }

  drawTree(id) {
    const [place, scrolled] = [this.place, this.list.scrollTop];
    this.setRows(this.rowsUnder(ROOT, 0), "This ontology has no nodes.");
    this.list.role = "tree";
    for (const { element, card, depth, open } of this.rows) {
      Object.assign(element, {
        role: "treeitem",
        ariaLevel: depth + 1,
        ariaExpanded: card?.children ? open : null,
      });
    }
    this.list.scrollTop = scrolled;
    // A node with two parents has two rows: stay on the one that was selected.
    const moved = this.rows[place]?.card?.id !== id && this.placeOf(id) >= 0;
    this.select(moved ? this.placeOf(id) : place);
  }

  async toggle(open) {
    const row = this.rows[this.place];
    if (row?.depth === undefined) return;
    if (open && !row.card) return row.activate();
    if (open && row.open) return this.step(1);
    if (!open && !row.open) {
      const parent = this.rows.findLastIndex((other, place) => place < this.place && other.depth < row.depth);
      return parent >= 0 && this.select(parent);
    }
    if (!open) this.branches.delete(row.card.id);
    else if (row.card.children) await this.open(row.card.id);
    this.drawTree();
  }

  async fetch(text, id) {
    if (!text.trim()) {
      const open = new Set([ROOT, ...this.branches.keys()]);
      await Promise.all([...open].map((each) => this.open(each)));
      return this.reveal(id).then(() => null);
    }
    const cards = await get("search", { q: text, limit: PAGE });
    return { cards, fate: cards.length ? null : await get("explain", { q: text }) };
  }

  load = newestOnly(this.fetch.bind(this), (found, text, id) => {
    this.text = text;
    if (!found) return this.drawTree(id);
    const { cards, fate } = found;
    const nearest = fate?.nearest && h("p", "Nearest node: ", link(fate.nearest));
    this.list.role = "listbox";
    this.setRows(
      cards.map((card) => ({ card })),
      fate && [h("b", "No node matches."), h("p", fate.message), nearest],
    );
    this.select(this.placeOf(id));
  });

  changed(ids, decision) {
    const inPlace =
      ids && this.placeOf(ids[0]) >= 0 && (this.text.trim() || ["accept", "rename"].includes(decision));
    return inPlace ? super.changed(ids, decision) : this.load(this.text, ids?.[0] ?? this.card?.id);
  }
}

export default async function browse({ q = "", at }) {
  const hint = "Search labels, aliases and queries";
  const input = h("input.search", {
    type: "search",
    value: q,
    placeholder: hint,
    "aria-label": hint,
    maxlength: 1000,
  });
  const browser = new Browser([input, keyCap("search")], describe);
  let loading = browser.load(q, at);
  await loading;

  input.addEventListener("input", () => {
    remember({ q: input.value });
    loading = browser.load(input.value, input.value ? null : browser.card?.id);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === 229) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) browser.list.focus();
    inTurn(() => loading.then(() => step && browser.step(step))); // later keys wait for the last letter's matches
  });
  const commands = {
    ...browser.commands,
    expand: () => browser.toggle(true),
    collapse: () => browser.toggle(false),
    search: () => (input.focus(), input.select()),
  };
  const shown = () => (browser.list.focus(), browser.select(browser.place));
  return { title: "Browse", element: browser.element, commands, shown };
}
