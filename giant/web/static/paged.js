// A workbench over a long list that shrinks as it is decided on.

import { get } from "./api.js";
import { h } from "./dom.js";
import { inTurn } from "./keys.js";
import { number } from "./parts.js";
import { Workbench } from "./workbench.js";

const PAGE = 50;
const AHEAD = 5;

/** `fetchPage(offset, limit)` gives { total, items }, `note` a card's second line, `counted` takes the total. */
export class PagedWorkbench extends Workbench {
  constructor({ toolbar, fetchPage, note, counted, empty }) {
    super(toolbar, ({ card }, status) => [
      status,
      h("span.text", h("span.label", card.label), h("span.note", note(card))),
      h("span.figure", { title: "Clicks at and below it" }, number(card.demand)),
    ]);
    Object.assign(this, { fetchPage, counted, empty });
    this.list.addEventListener("scroll", () => this.nearsEnd && inTurn(() => this.nearsEnd && this.extend()));
  }

  get nearsEnd() {
    const { scrollTop, clientHeight, scrollHeight } = this.list;
    return this.offset < this.total && scrollTop + 1.5 * clientHeight > scrollHeight;
  }

  /** Start from the top. The node that is asked for is listed first if the page lacks it. */
  async load(id = this.wanted) {
    const { total, items } = await this.fetchPage(0, PAGE);
    [this.total, this.offset] = [total, items.length];
    if (id && !items.some((card) => card.id === id)) {
      const node = await get("node", { id }).catch(() => null);
      if (node?.id === id) items.unshift(node);
    }
    this.setRows(
      items.map((card) => ({ card })),
      this.empty,
    );
    this.counted(total);
    this.select(this.placeOf(id));
  }

  /** What anyone has decided meanwhile has left the list, so the next page starts that much earlier. */
  async extend() {
    const { total } = await this.fetchPage(0, 0);
    this.offset = Math.max(0, this.offset - Math.max(0, this.total - total));
    this.total = total;
    const before = this.rows.length;
    while (this.rows.length === before && this.offset < total) {
      const { items } = await this.fetchPage(this.offset, PAGE);
      this.offset += PAGE;
      this.append(items.filter((card) => this.placeOf(card.id) < 0).map((card) => ({ card })));
    }
  }

  async step(by) {
    if (this.place + AHEAD >= this.rows.length && this.offset < this.total) await this.extend();
    super.step(by);
  }

  async changed(ids, decision) {
    if (!ids || this.placeOf(ids[0]) < 0) return this.load(ids?.[0] ?? null);
    await super.changed(ids, decision);
    this.counted((await this.fetchPage(0, 0)).total);
  }

  view(title, commands = {}) {
    const shown = () => (this.list.focus(), this.select(this.place));
    return { title, element: this.element, commands: { ...this.commands, ...commands }, shown };
  }
}
