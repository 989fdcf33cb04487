// One kind of change since the build before.

import { address, get } from "../api.js";
import { fill, h } from "../dom.js";
import { PagedWorkbench } from "../paged.js";
import { number } from "../parts.js";

export function changeNote({ change, before, after, kind }) {
  if (change === "rose") return `${number(before)} → ${number(after)} clicks`;
  return before == null ? kind : `${before || "top level"} → ${after || "top level"}`;
}

export default async function changes({ change = "added" }) {
  const { previous, totals } = await get("changes", { limit: 0 });
  const tab = ([name, total]) =>
    h(
      "a.button",
      { href: address("/changes", { change: name }), "aria-current": name === change && "page" },
      `${number(total)} ${name}`,
    );
  async function fetchPage(offset, limit) {
    const page = await get("changes", { change, offset, limit });
    const survivors = page.items.map(({ into, ...card }) => ({ ...card, id: into ?? card.id }));
    return { total: page.totals[change], items: survivors };
  }
  const tabs = h("span.tabs");
  const bench = new PagedWorkbench({
    toolbar: [h("b.total", previous ? `Since build ${previous}` : "First build"), tabs],
    note: changeNote,
    fetchPage,
    counted: (left) => fill(tabs, Object.entries({ ...totals, [change]: left }).map(tab)),
    empty: "No change of this kind.",
  });
  await bench.load();
  return bench.view("Changes");
}
