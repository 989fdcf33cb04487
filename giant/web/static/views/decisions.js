// Who decided what and when, newest first.

import { undo } from "../actions.js";
import { get } from "../api.js";
import { confirm } from "../dialogs.js";
import { h } from "../dom.js";
import { inTurn } from "../keys.js";
import { decisionValue, link, none, pager, PAST, table, tag, when } from "../parts.js";
import { draw } from "../router.js";

const PAGE = 50;

async function withdraw({ batch, decision, label, who }) {
  const message = `${PAST[decision]} “${label}”`;
  const note = h(
    "p",
    `Whatever ${who} decided in the same step, such as a bulk action or a spreadsheet, is undone with it.`,
  );
  if (await confirm(`Undo: ${message}?`, note, "Undo", "An undo cannot itself be undone."))
    await undo(draw, { batch, message });
}

function row(each, place, all) {
  const state = each.undone_by ? `undone by ${each.undone_by}` : each.state;
  const leadsBatch = each.state !== "undone" && all[place - 1]?.batch !== each.batch;
  return [
    tag(PAST[each.decision].toLowerCase()),
    link(each),
    decisionValue(each),
    each.who,
    when(each.at),
    each.problem ? tag(each.problem, "doubtful") : h("span.note", state),
    leadsBatch && h("button.quiet.deciding", { onclick: () => inTurn(() => withdraw(each)) }, "Undo"),
  ];
}

export default async function decisions({ flagged, offset = 0 }) {
  const { total, items } = await get("decisions", { flagged, offset, limit: PAGE });
  const tab = (text, href, current) => h("a.button", { href, "aria-current": current && "page" }, text);
  const element = h(
    "div.page",
    h("h1", "Decisions"),
    h(
      "p.tabs",
      tab("All", "/decisions", !flagged),
      tab("Flagged", "/decisions?flagged=true", Boolean(flagged)),
    ),
    total
      ? table(["Decision", "Node", "Value", "Who", "When", "State", ""], items.map(row))
      : none(flagged ? "Every decision applies to this build." : "Nobody has decided anything yet."),
    pager("/decisions", { flagged }, Number(offset), PAGE, total),
  );
  return { title: "Decisions", element };
}
