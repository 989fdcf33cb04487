// What to review, by demand and doubt. The filter is the address's query.

import { decideAll } from "../actions.js";
import { get, parameters, remember } from "../api.js";
import { askForNode } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { commandButton, inTurn, keyCap } from "../keys.js";
import { PagedWorkbench } from "../paged.js";
import { count, pathText, tag } from "../parts.js";

const FILTERS = ["status", "kind", "source", "under", "min_score", "max_score", "changed"];
const STATUSES = ["open", "proposed", "accepted", "rejected", "retired", "any"];
const KINDS = ["", "concept", "entity", "category", "event", "topic", "substitution"];
const SOURCES = ["", "mined", "derived", "log", "seed", "list", "news"];

const filter = () =>
  Object.fromEntries(Object.entries(parameters()).filter(([name, value]) => value && FILTERS.includes(name)));

/** In a first build everything is new, so saying so would be noise. */
const noteIn = (build) => (card) => {
  const told = (card.reasons ?? []).filter((reason) => build > 1 || reason !== "added");
  const reasons = told.map((reason) => tag(reason === "added" ? "new" : reason, reason));
  const place = card.path?.length && `in ${pathText(card.path.slice(-2))}`;
  const facts = [
    (card.kind !== "concept" || !place) && card.kind,
    place,
    card.children && count(card.children, "child", "children"),
  ];
  return [reasons, facts.filter(Boolean).join(" · ")];
};

export default async function queue(given) {
  const [total, category] = [h("b.total"), h("span.category")];
  let byPointer = false;

  async function set(values) {
    remember({ ...values, at: null }, { push: true });
    await Promise.all([bench.load(), showCategory()]);
  }

  function control(text, field, read = () => field.value) {
    field.addEventListener("pointerdown", () => (byPointer = field.type !== "number"));
    field.addEventListener("keydown", (event) => {
      byPointer = false;
      if (["Enter", "Escape"].includes(event.key)) bench.list.focus();
    });
    field.addEventListener("change", () => {
      if (byPointer) bench.list.focus(); // so that the next key decides, and does not change the filter
      inTurn(() => set({ [field.name]: read() }));
    });
    return h("label", text, field);
  }

  async function showCategory() {
    const { under } = filter();
    const clear = h(
      "button.quiet",
      { "aria-label": "Any category", onclick: () => inTurn(() => set({ under: null })) },
      "✕",
    );
    const label = under ? (await get("node", { id: under, limit: 0 })).label : "any";
    fill(category, "Category", h("button", { onclick: () => inTurn(pickCategory) }, label), under && clear);
  }

  async function pickCategory() {
    const offered = async () =>
      (await get("children", { limit: 30 })).items.map((root) => ({ ...root, note: root.kind }));
    await askForNode({ title: "Review what stands under…", offered, submit: ({ id }) => set({ under: id }) });
    bench.list.focus();
  }

  const choice = (name, values) =>
    h(
      "select",
      { name },
      values.map((value) => h("option", { value, selected: value === given[name] }, value || "any")),
    );
  const score = (name, placeholder) =>
    h("input", {
      name,
      placeholder,
      value: given[name],
      type: "number",
      min: 0,
      max: 1,
      step: 0.05,
      "aria-label": name,
    });
  const changed = h("input", { name: "changed", type: "checkbox", checked: given.changed === "true" });
  const status = choice("status", STATUSES);
  const toolbar = [
    total,
    keyCap("filter"),
    control("Status", status),
    control("Kind", choice("kind", KINDS)),
    control("Source", choice("source", SOURCES)),
    category,
    control("Score", score("min_score", "0")),
    control("to", score("max_score", "1")),
    control("New or changed", changed, () => changed.checked),
    h(
      "span.bulk",
      commandButton("acceptAll", "Accept all", "quiet"),
      commandButton("rejectAll", "Reject all", "quiet"),
    ),
  ];
  const bench = new PagedWorkbench({
    toolbar,
    note: noteIn((await get("state")).build),
    fetchPage: (offset, limit) => get("queue", { ...filter(), offset, limit }),
    counted: (left) => fill(total, count(left, "item")),
    empty: "Nothing is waiting under this filter.",
  });
  const all = (decision) => async () =>
    (await decideAll(decision, filter(), "in this filter")) && bench.changed();
  await Promise.all([bench.load(), showCategory()]);
  return bench.view("Queue", {
    acceptAll: all("accept"),
    rejectAll: all("reject"),
    filter: () => status.focus(),
  });
}
