// Events by their article count, decayed with time.

import { get } from "../api.js";
import { h } from "../dom.js";
import { bar, began, none, number, storyAddress, table } from "../parts.js";

export default async function hot() {
  const events = await get("hot");
  const row = (event) => [
    [
      h("a", { href: storyAddress(event.id) }, event.phrase || "No text"),
      event.story_label !== event.phrase && h("span.note", ` in ${event.story_label}`),
    ],
    began(event),
    number(event.article_count),
    bar(event.heat / (events[0].heat || 1)),
    event.heat.toFixed(1),
  ];
  const content = events.length
    ? [
        h("p.note", "Heat counts articles. Each counts half as much for every day before the newest."),
        table(["Event", "#Began", "#Articles", "", "#Heat"], events.map(row)),
      ]
    : none("There is no news here. Give giant build or giant serve a forest with --news.");
  return { title: "Hot events", element: h("div.page.hot", h("h1", "Hot events"), content) };
}
