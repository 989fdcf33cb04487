// A story as a branching timeline, with each event's articles.

import { get } from "../api.js";
import { h } from "../dom.js";
import { began, count, nodeAddress } from "../parts.js";

const LINES = { "│": "up.down", "├": "up.down.right", "─": "left.right", "┼": "up.down.left.right" };

function lanes(marks, continues) {
  const dot = `dot.${marks.includes("├") ? "left" : "up"}${continues ? ".down" : ""}`;
  return h("span.lanes", [...marks].map((mark) => h(`i.${mark === "●" ? dot : (LINES[mark] ?? "")}`)));
}

function details(event, open) {
  const article = (each) => h("li", h("span", each.title || each.id), h("span.figure", began(each)));
  const unlisted = event.article_count - event.articles.length;
  const elements = {
    Entities: event.entities.join(", "),
    Trigger: event.trigger,
    Location: event.location,
    When: event.when,
  };
  const facts = Object.entries(elements).filter(([, text]) => text);
  return h(
    "details",
    { open },
    h("summary", h("b", event.phrase || "No text"), h("span.note", count(event.article_count, "article"))),
    h(
      "p.facts",
      facts.map(([name, text]) => `${name}: ${text}`).join(" · "),
      event.node && [" · ", h("a", { href: nodeAddress(event.id) }, "Review")],
    ),
    h("ul.texts", event.articles.map(article), unlisted > 0 && h("li.note", `and ${unlisted} more`)),
  );
}

export default async function story({ id }) {
  const { label, events, branches } = await get("story", { id });
  const parents = new Set(events.map((event) => event.parent));
  const row = (event, place) =>
    h(
      "li",
      h("span.figure", began(event)),
      lanes(branches[place], parents.has(event.id)),
      details(event, event.id === id),
    );
  const articles = events.reduce((sum, event) => sum + event.article_count, 0);
  const element = h(
    "div.page",
    h("h1", label),
    h("p.facts", `${count(events.length, "event")} · ${count(articles, "article")}`),
    h("ul.timeline", events.map(row)),
  );
  const shown = () => element.querySelector("[open]")?.scrollIntoView({ block: "nearest" });
  return { title: label, element, shown };
}
