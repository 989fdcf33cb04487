// Queries that got no click.

import { get } from "../api.js";
import { h } from "../dom.js";
import { link, none, number, pager, table } from "../parts.js";

const PAGE = 25;

export function unclickedTable({ items }) {
  const rows = items.map(({ text, nearest, searches }) => [
    text,
    nearest ? link(nearest) : "–",
    number(searches),
  ]);
  return rows.length
    ? table(["Query", "Nearest node", "#Searches"], rows)
    : none("The log holds no such query.");
}

export default async function unclicked({ offset = 0 }) {
  const page = await get("unclicked", { offset, limit: PAGE });
  const content = [unclickedTable(page), pager("/unclicked", {}, Number(offset), PAGE, page.total)];
  return { title: "No click", element: h("div.page", h("h1", "Searched, never clicked"), content) };
}
