// Paste a text and see its tags. The text is kept while the app is open, and never enters the address.

import { newestOnly, post } from "../api.js";
import { fill, h } from "../dom.js";
import { none, scoredNodes } from "../parts.js";

const title = h("input", { name: "title", placeholder: "Title (optional)", "aria-label": "Title" });
const text = h("textarea", {
  name: "text",
  placeholder: "Paste an article or a product description, in Chinese or English",
  "aria-label": "Text",
  onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) text.form.requestSubmit();
  },
});

export default function tag() {
  const found = h("div.found", { "aria-live": "polite" }, none("Its tags will stand here, each with its reason."));
  const ask = newestOnly(
    (document) =>
      post("tag", { documents: [document] }).then(
        ([{ tags }]) => (tags.length ? scoredNodes("Tag", tags, "why") : none("No node fits this text.")),
        (error) => h("p.fault", error.message),
      ),
    (content) => fill(found, content),
  );
  function onsubmit(event) {
    event.preventDefault();
    if (!(title.value + text.value).trim()) return text.focus();
    fill(found, none("Tagging. The first text also loads the ontology."));
    return ask({ title: title.value, text: text.value });
  }
  const hint = h("span.hint", "Ctrl+Enter tags it. Nothing is stored.");
  const form = h("form.asking", { onsubmit }, title, text, h("p.buttons", hint, h("button.primary", "Tag it")));
  const element = h("div.page", h("h1", "Tag a text"), h("div.trying", form, found));
  return { title: "Tag a text", element, shown: () => text.focus() };
}
