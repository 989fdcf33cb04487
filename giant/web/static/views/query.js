// What a query means, and what would be offered for it.

import { address, get } from "../api.js";
import { h } from "../dom.js";
import { inTurn } from "../keys.js";
import { none, number, scoredNodes, table } from "../parts.js";
import { go } from "../router.js";

const queryAddress = (q) => address("/query", { q });

function searches(heading, items, field) {
  const row = (item) => [h("a", { href: queryAddress(item[field]) }, item[field]), h("span.note", item.reason)];
  return items.length > 0 && table([heading, ""], items.map(row));
}

function findings({ corrected, concepts, entities, categories, events, rewrites, related, documents }) {
  const nodes = [...concepts, ...entities, ...events, ...categories];
  const row = ({ title, reason, clicks }) => [[title, h("span.note.why", reason)], number(clicks)];
  return [
    corrected && h("p", "Read as ", h("b", corrected)),
    h(
      "div.panels.found",
      nodes.length ? scoredNodes("Means", nodes, "reason") : none("It names no node."),
      documents.length > 0 && table(["Documents", "#Clicks"], documents.map(row)),
      searches("Rewrites", rewrites, "text"),
      searches("Related searches", related, "label"),
    ),
  ];
}

export default async function query({ q = "" }) {
  const input = h("input", { value: q, placeholder: "As a searcher would type it", "aria-label": "Query" });
  function onsubmit(event) {
    event.preventDefault();
    inTurn(() => go(queryAddress(input.value)));
  }
  const form = h("form.asking.line", { onsubmit }, input, h("button.primary", "Look up"));
  const element = h("div.page", h("h1", "Try a query"), form, q.trim() && findings(await get("query", { q })));
  return { title: q || "Try a query", element, shown: () => input.select() };
}
