// The types that people search for and the seed taxonomy lacks.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { PagedWorkbench } from "../paged.js";
import { count, pathText } from "../parts.js";

function note(gap) {
  const place = gap.place
    ? pathText([...gap.place.path.slice(-1), gap.place])
    : "no place in the seed taxonomy";
  return "place" in gap && `${count(gap.query_count, "query", "queries")} · ${place}`;
}

export default async function gaps() {
  const total = h("b.total");
  const bench = new PagedWorkbench({
    toolbar: [total, "Types that people search for and the seed taxonomy lacks, most wanted first"],
    note,
    fetchPage: (offset, limit) => get("gaps", { offset, limit }),
    counted: (left) => fill(total, count(left, "gap")),
    empty: "This build found no gap.",
  });
  await bench.load();
  return bench.view("Gaps");
}
