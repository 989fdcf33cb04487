// A list beside the evidence for its selected row. Queue, Browse, Gaps and Changes are made of it.

import { decisionCommands } from "./actions.js";
import { get, newestOnly, parameters, remember } from "./api.js";
import { fill, h } from "./dom.js";
import { evidence, lookingCommands } from "./evidence.js";
import { inTurn } from "./keys.js";
import { nodeAddress, none } from "./parts.js";
import { go } from "./router.js";

const FINAL = ["accept", "reject", "merge"]; // after a rename or a move there may be more to say
const MARKS = { proposed: "", accepted: "✓", rejected: "✕", retired: "–", merged: "⤷" };

/** A row is { card } and whatever `describe` needs to give its content. A row may also have no card. */
export class Workbench {
  rows = [];
  place = -1;
  list = h("ul.rows", { role: "listbox", tabindex: 0, "aria-label": "Nodes" });
  detail = h("div.detail");

  constructor(toolbar, describe) {
    this.describe = describe;
    this.element = h("div.workbench", h("div.toolbar", toolbar), this.list, this.detail);
  }

  get card() {
    return this.rows[this.place]?.card;
  }

  get commands() {
    const selected = () => this.card;
    return {
      ...decisionCommands(selected, (ids, decision) => this.changed(ids, decision)),
      ...lookingCommands(selected, this.detail),
      next: () => this.step(1),
      skip: () => this.step(1),
      previous: () => this.step(-1),
      open: () => (this.card ? go(nodeAddress(this.card.id)) : this.rows[this.place]?.activate()),
    };
  }

  setRows(rows, empty) {
    [this.rows, this.place] = [[], -1];
    fill(this.list);
    this.append(rows);
    if (!rows.length) {
      this.list.append(h("li.empty", empty));
      this.show(null);
    }
  }

  append(rows) {
    for (const row of rows) {
      const place = this.rows.push(row) - 1;
      const onclick = (event) => inTurn(() => (this.select(place), row.activate?.(event)));
      row.element = h("li", { id: `row-${place}`, role: "option", onclick });
      this.paint(row);
      this.list.append(row.element);
    }
  }

  paint(row) {
    const status = row.card?.into ? "merged" : row.card?.status;
    row.element.dataset.status = status ?? "";
    fill(
      row.element,
      this.describe(row, h("span.status", { role: "img", "aria-label": status }, MARKS[status])),
    );
  }

  select(place) {
    if (!this.rows.length) return;
    this.rows[this.place]?.element.removeAttribute("aria-selected");
    this.place = Math.max(0, Math.min(place, this.rows.length - 1));
    const { element, card } = this.rows[this.place];
    element.ariaSelected = "true";
    element.scrollIntoView({ block: "nearest" });
    this.list.setAttribute("aria-activedescendant", element.id);
    if (this.element.isConnected) remember({ at: card?.id });
    this.detail.classList.add("stale");
    this.show(card);
  }

  placeOf(id) {
    return this.rows.findIndex((row) => id && row.card?.id === id);
  }

  get wanted() {
    return parameters().at;
  }

  step(by) {
    this.select(this.place + by);
  }

  show = newestOnly(
    (card) => card && get("node", { id: card.id }).catch((error) => error),
    (node, card) => {
      fill(this.detail, node instanceof Error ? none(node.message) : node && evidence(node, card));
      this.detail.classList.remove("stale");
      this.detail.scrollTop = 0;
    },
  );

  /** Bring rows up to date after a decision, an undo or a conflict. A decided row stays where it is. */
  async changed([id], decision) {
    const node = await get("node", { id });
    for (const row of this.rows.filter((each) => each.card?.id === id)) {
      const { label, status, version, path, demand } = node;
      Object.assign(
        row.card,
        node.id === id ? { label, status, version, path, demand, into: null } : { into: node.id },
      );
      this.paint(row);
    }
    if (FINAL.includes(decision)) await this.step(1);
    else this.select(decision ? this.place : this.placeOf(id));
  }
}
