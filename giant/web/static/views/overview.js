// The build at a glance: the funnel, what is covered, what changed, and what is missing.

import { address, get } from "../api.js";
import { h } from "../dom.js";
import {
  bar,
  capital,
  count,
  link,
  none,
  number,
  pathText,
  percent,
  section,
  table,
  tag,
  words,
} from "../parts.js";
import { changeNote } from "./changes.js";
import { unclickedTable } from "./unclicked.js";

const TOP = 8;

const listed = (counts) =>
  Object.entries(counts)
    .filter(([, value]) => value)
    .map(([name, value]) => `${words(name)} (${number(value)})`)
    .join(" · ");
const all = (path, total) => total > 0 && h("a", { href: path }, `all ${number(total)}`);
const tile = (href, figure, text, more) => h("a.tile", { href }, h("b", figure), text, more);

function tiles(facts) {
  const flagged = facts.flagged_decisions;
  return h(
    "div.tiles",
    tile(
      "/browse",
      percent(facts.covered),
      `of ${count(facts.clicks, "click")} have a node`,
      bar(facts.covered),
    ),
    tile(
      "/queue?status=accepted",
      percent(facts.covered_by_accepted),
      "have an accepted node",
      bar(facts.covered_by_accepted),
    ),
    tile(
      "/queue",
      number(facts.open),
      "wait in the queue",
      h("span.note", `Nodes: ${listed(facts.statuses)}`),
    ),
    tile(
      "/decisions?flagged=true",
      number(flagged),
      `${flagged === 1 ? "decision" : "decisions"} cannot apply to this build`,
    ),
  );
}

function funnel(facts) {
  const stages = Object.entries(facts.funnel).filter(([, value]) => value !== null);
  const most = Math.max(1, ...stages.map(([, value]) => value));
  const rows = stages.map(([name, value]) => [capital(words(name)), bar(value / most), number(value)]);
  const reasons = Object.entries(facts.groups_without_node);
  const lines = [
    listed(facts.rows_dropped) && `Rows dropped: ${listed(facts.rows_dropped)}`,
    ...reasons.map(([reason, groups]) => `${count(groups, "group")} gave no node. ${reason}`),
    `Nodes: ${listed(facts.kinds)}`,
  ].map((line) => line && h("p.note", line));
  return section("From rows to nodes", "", table(["Stage", "", "#Count"], rows), lines);
}

function changes({ previous, totals, items }) {
  if (!previous)
    return section("What changed", "", none("This is the first build, so everything in it is new."));
  const kinds = Object.entries(totals).filter(([, total]) => total);
  const links = kinds.map(([change, total]) =>
    h("a.button", { href: address("/changes", { change }) }, `${number(total)} ${change}`),
  );
  const each = Math.floor(TOP / kinds.length);
  const first = kinds.flatMap(([change]) => items.filter((item) => item.change === change).slice(0, each));
  const rows = first.map((item) => [tag(item.change), link(item), h("span.note", changeNote(item))]);
  const content = rows.length ? [h("p.tabs", links), table(["Change", "Node", ""], rows)] : none("Nothing.");
  return section("What changed", `since build ${previous}`, content);
}

function gaps({ total, items }) {
  const rows = items.map((gap) => [
    link(gap),
    gap.place ? pathText([...gap.place.path.slice(-1), gap.place]) : "–",
    number(gap.demand),
  ]);
  const content = total
    ? table(["Type that the seed taxonomy lacks", "Proposed place", "#Clicks"], rows)
    : none("None.");
  return section("Biggest gaps", all("/gaps", total), content);
}

export default async function overview() {
  const lists = ["changes", "gaps", "unclicked"].map((name) => get(name, { limit: TOP }));
  const [facts, changed, missing, unclicked] = await Promise.all([get("overview"), ...lists]);
  const lost = section(
    "Searched, never clicked",
    all("/unclicked", unclicked.total),
    unclickedTable(unclicked),
  );
  const panels = h("div.panels", funnel(facts), changes(changed), gaps(missing), lost);
  return { title: "Overview", element: h("div.page", tiles(facts), panels) };
}
