// One node or substitution, with everything that speaks for it.

import { address } from "./api.js";
import { fill, h } from "./dom.js";
import { interactionGraph } from "./graph.js";
import { commandButton } from "./keys.js";
import { bar, count, decisionValue, link, none, number, PAST, section, storyAddress, table, tag, when } from "./parts.js";
import { go } from "./router.js";

const FIRST = 5;
const ELEMENTS = ["trigger", "location", "when"];
const JOINING = { rename: " to ", merge: " into ", move: " under " };
const SOURCES = {
  derived: "derived parent",
  log: "from the log",
  seed: "seed taxonomy",
  list: "entity list",
  news: "from the news",
};

export function lookingCommands(selected, scroller) {
  const visit = (path, name) => () => {
    const card = selected();
    return card && card.kind !== "substitution" && go(address(path, { [name]: card.id }));
  };
  function scroll() {
    const atEnd = scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 1;
    scroller.scrollTop = atEnd ? 0 : scroller.scrollTop + 0.6 * scroller.clientHeight;
  }
  return { locate: visit("/browse", "at"), subtree: visit("/queue", "under"), scroll };
}

function marked(text, marks) {
  const letters = [...text]; // the server counts code points
  const cuts = [0, ...marks.flat(), letters.length];
  const pieces = cuts.slice(1).map((end, place) => letters.slice(cuts[place], end).join(""));
  return pieces.map((piece, place) => (place % 2 ? h("mark", piece) : piece));
}

/** The first few items, and a button for the rest. */
function folded(name, items, first) {
  if (items.length <= first + 1) return h(name, items);
  const unfold = h("button.quiet", { onclick: () => fill(list, items) }, `${items.length - first} more`);
  const list = h(name, items.slice(0, first), h("li.unfold", unfold));
  return list;
}

function heading(node) {
  const facts = [
    node.role ? `${node.kind}, ${node.role}` : node.kind,
    SOURCES[node.source],
    `score ${node.score.toFixed(2)}`,
    count(node.demand, "click") + (node.demand > node.clicks ? `, ${number(node.clicks)} its own` : ""),
    node.builds_without_evidence && `no evidence for ${count(node.builds_without_evidence, "build")}`,
  ];
  const path = node.path?.length ? node.path.map((step) => [link(step), " › "]) : node.path && "Top level";
  const isNode = node.kind !== "substitution";
  return h(
    "header",
    h("p.path", path ?? "Searchers type the first, and click the second"),
    h("div.title", h("h1", node.label), tag(node.status), node.adult && tag("adult", "doubtful")),
    h("p.facts", facts.filter(Boolean).join(" · "), h("code", node.id)),
    h(
      "div.actions",
      commandButton("accept", "Accept", "accept"),
      commandButton("reject", "Reject", "reject"),
      isNode && ["Rename", "Merge", "Move"].map((text) => commandButton(text.toLowerCase(), text)),
      commandButton("skip", "Skip"),
      commandButton("undo", "Undo", "quiet"),
    ),
  );
}

function decisions(node) {
  const line = (each) =>
    h(
      `li.${each.state}`,
      PAST[each.decision],
      each.id !== node.id && ` “${each.label}”`,
      each.value && [JOINING[each.decision], decisionValue(each)],
      h("span.note", ` by ${each.who}, ${when(each.at)}`, each.undone_by && `; undone by ${each.undone_by}`),
      each.problem && tag(each.problem, "doubtful"),
    );
  return node.decisions.length > 0 && folded("ul.decided", node.decisions.map(line), 2);
}

function examples(note, pairs) {
  const rows = pairs.map((each) => [
    marked(each.query, each.query_marks),
    marked(each.title, each.title_marks),
  ]);
  return section("Evidence", note, table(["Query", "Clicked title"], rows));
}

function texts(node, first) {
  const line = (text, { marks, clicks }, title) =>
    h("li", { title }, h("span", marked(text, marks)), h("span.figure", number(clicks)));
  const queries = node.queries.map((query) => line(query.text, query));
  const titles = node.documents.map((each) => line(each.title, each, each.category || null));
  if (!queries.length && node.source === "news")
    return titles.length > 0 && section("Headlines", "", folded("ul.texts", titles, first));
  if (node.below.length)
    return examples("no query names it, so these are from the nodes below it", node.below);
  if (!queries.length) return none("No query of this build leads to it.");
  return h(
    "div.columns",
    section("Queries", number(node.query_count), folded("ul.texts", queries, first)),
    section("Clicked titles", "", folded("ul.texts", titles, first)),
  );
}

function place(node, first) {
  const entry = (content, note) => h("li", content, h("span.note", note));
  const scored = (other) => entry(link(other), other.score.toFixed(2));
  const tree = h(
    "a",
    { href: address("/browse", { at: node.id }) },
    `all ${number(node.children)} in the tree`,
  );
  const children = node.top_children.map((child) => entry(link(child), number(child.demand)));
  const isStory = node.source === "news" && node.kind !== "entity";
  const lists = {
    Story: isStory ? [entry(h("a", { href: storyAddress(node.id) }, "Timeline"))] : [],
    "Key elements": ELEMENTS.filter((name) => node.extra[name]).map((name) => entry(node.extra[name], name)),
    Aliases: node.aliases.map(({ alias, origin }) => entry(alias, origin)),
    Parents: node.parents.map(scored),
    "Other candidates": node.candidates.map(scored),
    Children: node.children > children.length ? [...children, entry(tree)] : children,
    Relations: node.relations.map((other) => entry(link(other), other.type)),
  };
  const filled = Object.entries(lists).filter(([, items]) => items.length);
  const terms = filled.map(([name, items]) => [h("dt", name), h("dd", folded("ul.chips", items, first))]);
  return h("dl", node.definition && [h("dt", "Definition"), h("dd", node.definition)], terms);
}

function history(points) {
  const most = Math.max(0, ...points.map((point) => point.clicks));
  if (!most) return null;
  const rows = points.map((point) => [
    point.build,
    when(point.at),
    bar(point.clicks / most),
    number(point.clicks),
  ]);
  return section("Clicks across builds", "", table(["Build", "Published", "", "#Clicks"], rows.reverse()));
}

/** `asked` is the card that led here, which may since have been merged into `node`. */
export function evidence(node, asked, first = FIRST) {
  const body =
    node.kind === "substitution"
      ? examples(
          node.safe ? "safe to apply without approval" : "applied only if you accept it",
          node.evidence,
        )
      : [
          texts(node, first),
          place(node, node.queries.length ? first : Infinity),
          interactionGraph(node.groups),
          history(node.history),
        ];
  const merged =
    asked.id !== node.id && h("p.merged", `“${asked.label ?? asked.id}” was merged into this node.`);
  return h("article", heading(node), merged, decisions(node), body);
}
