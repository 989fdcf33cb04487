// Small pieces that several views show.

import { address } from "./api.js";
import { fill, h } from "./dom.js";

export const PAST = {
  accept: "Accepted",
  reject: "Rejected",
  rename: "Renamed",
  merge: "Merged",
  move: "Moved",
};

export const number = (value) => value.toLocaleString("en");
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const words = (name) => name.replaceAll("_", " ");
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const when = (at) => new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const pathText = (path) => path.map((step) => step.label).join(" › ");

export const tag = (text, look = text) => h(`span.tag.${look}`, text);
export const none = (text) => h("p.none", text);
export const nodeAddress = (id) => address("/node", { id });
export const storyAddress = (id) => address("/story", { id });
export const began = ({ time }) => (time ? when(time) : "undated");
export const link = (node) => h("a", { href: nodeAddress(node.id) }, node.label);
export const bar = (share) => h("span.bar", h("span", { style: { width: percent(Math.min(share, 1)) } }));
export const section = (title, note, ...content) =>
  h("section", h("h2", title, note && h("span.note", note)), content);

/** Columns whose heading starts with # hold numbers. */
export function table(headings, rows) {
  const look = (column) => (headings[column].startsWith("#") ? ".figure" : "");
  return h(
    "table",
    h(
      "thead",
      h(
        "tr",
        headings.map((text, column) => h(`th${look(column)}`, text.replace("#", ""))),
      ),
    ),
    h(
      "tbody",
      rows.map((cells) =>
        h(
          "tr",
          cells.map((cell, column) => h(`td${look(column)}`, cell)),
        ),
      ),
    ),
  );
}

/** Nodes with their scores. `reason` names the field that says why. */
export function scoredNodes(heading, nodes, reason) {
  const row = (node) => [
    [link(node), tag(node.kind), h("span.note.why", node[reason])],
    bar(node.score),
    node.score.toFixed(2),
  ];
  return table([heading, "", "#Score"], nodes.map(row));
}

export function pager(path, values, offset, limit, total) {
  const step = (text, to) => h("a.button", { href: address(path, { ...values, offset: to || null }) }, text);
  return (
    total > limit &&
    h(
      "p.pager",
      `${number(offset + 1)}–${number(Math.min(offset + limit, total))} of ${number(total)}`,
      offset > 0 && step("Previous", Math.max(offset - limit, 0)),
      offset + limit < total && step("Next", offset + limit),
    )
  );
}

export const decisionValue = (decision) => (decision.target ? link(decision.target) : decision.value);

let fading;

/** Say what happened. Trouble stays until the next command. */
export function tell(message, { trouble = false, action = null } = {}) {
  const notice = document.getElementById("notice");
  notice.classList.toggle("trouble", trouble);
  fill(notice, message && h("span", message), action);
  clearTimeout(fading);
  if (!trouble) fading = setTimeout(() => fill(notice), 6000);
}
