// A group's interaction graph: the tour of the chosen words in the middle, the other words above and below.

import { fill, h, svg } from "./dom.js";
import { count, section } from "./parts.js";

const [WIDTH, LINE, HEIGHT, PADDING, GAP, TOUR_GAP] = [820, 46, 24, 9, 16, 44];
const MOST_WORDS = 36;
const ARCS = {
  query: "next in a query",
  title: "next in a title",
  dependency: "dependency",
  spelling: "spelling",
};
const ruler = document.createElement("canvas").getContext("2d");

function box(text, rest) {
  ruler.font = `${rest.chosen ? 600 : 400} 13px ${getComputedStyle(document.body).fontFamily}`;
  return { text, width: ruler.measureText(text).width + 2 * PADDING, ...rest };
}

/** The words off the tour, in rings: its neighbours first, then theirs, and last any that are not linked. */
function rings({ words, tour, arcs, probabilities }) {
  const seen = new Set(tour);
  const found = [];
  while (seen.size < words.length) {
    const linked = arcs.flatMap(([a, b]) => (seen.has(a) === seen.has(b) ? [] : [seen.has(a) ? b : a]));
    const ring = [...new Set(linked.length ? linked : [...words.keys()].filter((word) => !seen.has(word)))];
    ring.forEach((word) => seen.add(word));
    found.push(...ring.sort((a, b) => probabilities[b] - probabilities[a]));
  }
  return found;
}

const span = (line, gap) => line.reduce((sum, each) => sum + each.width + gap, -gap);

function spread(line, y, gap) {
  let x = -span(line, gap) / 2;
  for (const each of line) {
    Object.assign(each, { x: x + each.width / 2, y });
    x += each.width + gap;
  }
}

/** Each word goes to the side and the place where its neighbours already are, which keeps arcs short. */
function layOut(graph) {
  const boxes = new Map();
  const add = (word, chosen) => boxes.set(word, box(graph.words[word], { word, chosen })).get(word);
  const tour = [
    box("start", { end: true }),
    ...graph.tour.map((word) => add(word, true)),
    box("end", { end: true }),
  ];
  spread(tour, 0, TOUR_GAP);
  const sides = { "-1": [[]], 1: [[]] };
  for (const word of rings(graph).slice(0, MOST_WORDS)) {
    const near = graph.arcs.flatMap(
      ([a, b]) => (a === word ? boxes.get(b) : b === word ? boxes.get(a) : null) ?? [],
    );
    const mean = (axis) => near.reduce((sum, each) => sum + each[axis], 0) / (near.length || 1);
    const lean = sides[1].flat().length - sides[-1].flat().length;
    const side = Math.abs(lean) > 3 || !mean("y") ? (lean >= 0 ? -1 : 1) : Math.sign(mean("y"));
    const follows = graph.arcs.some(([a, b]) => b === word && boxes.has(a));
    const placed = Object.assign(add(word, false), { x: mean("x") + (follows ? 1 : -1) });
    if (span([...sides[side].at(-1), placed], GAP) > WIDTH) sides[side].push([]);
    const line = sides[side].at(-1);
    line.push(placed);
    line.sort((a, b) => a.x - b.x);
    const gap = Math.min(TOUR_GAP, (WIDTH - span(line, 0)) / Math.max(line.length - 1, 1));
    spread(line, side * (LINE * sides[side].length + 10), gap);
  }
  return { boxes, tour };
}

function curve(from, to, lift) {
  if (from.y === to.y) {
    const side = Math.sign(from.y) || (lift % 2 ? 1 : -1);
    const y = from.y + (side * HEIGHT) / 2;
    const bend = y + side * Math.min(12 + 3 * lift + Math.abs(to.x - from.x) / 20, 28);
    return `M${from.x} ${y}C${from.x} ${bend} ${to.x} ${bend} ${to.x} ${y}`;
  }
  const edge = (Math.sign(to.y - from.y) * HEIGHT) / 2;
  const [middle, shift] = [(from.y + to.y) / 2, 4 * lift - 4];
  return `M${from.x + shift} ${from.y + edge}C${from.x} ${middle} ${to.x} ${middle} ${to.x + shift} ${to.y - edge}`;
}

function drawing(graph) {
  const { boxes, tour } = layOut(graph);
  const drawn = graph.arcs.filter(([a, b]) => a !== b && boxes.has(a) && boxes.has(b));
  const arcs = drawn.map(([a, b, type]) =>
    svg(`path.arc.${type}`, { d: curve(boxes.get(a), boxes.get(b), Object.keys(ARCS).indexOf(type)) }),
  );
  const steps = tour.slice(1).map((to, place) => {
    const [start, end] = [tour[place].x + tour[place].width / 2 + 3, to.x - to.width / 2 - 4];
    return svg("path.step", { d: `M${start} 0H${end}m-6 -4l6 4l-6 4` });
  });
  const light = (word) => () =>
    arcs.forEach((arc, place) => arc.classList.toggle("dim", word != null && !drawn[place].includes(word)));
  const all = [...new Set([...tour, ...boxes.values()])];
  const pills = all.map(({ text, width, x, y, word, chosen, end }) => {
    const [chance, shape] = [
      graph.probabilities[word],
      { x: -width / 2, y: -HEIGHT / 2, width, height: HEIGHT, rx: 6 },
    ];
    return svg(
      `g.${end ? "end" : chosen ? "chosen" : "word"}`,
      { transform: `translate(${x} ${y})`, onmouseenter: light(word), onmouseleave: light(null) },
      !end && [svg("title", `Probability ${chance.toFixed(2)}`), svg("rect", shape)],
      !end && !chosen && svg("rect.chance", { ...shape, opacity: chance / 2 }),
      svg("text", text),
    );
  });
  const width = Math.max(WIDTH, ...all.map((each) => 2 * Math.abs(each.x) + each.width)) + 16;
  const [top, bottom] = [Math.min, Math.max].map((extreme) => extreme(...all.map((each) => each.y)));
  const viewBox = `${-width / 2} ${top - 36} ${width} ${bottom - top + 72}`;
  const label = `Chosen words, in order: ${graph.tour.map((word) => graph.words[word]).join(", ")}`;
  const hidden = graph.words.length - boxes.size;
  return [
    svg(
      "svg",
      { viewBox, role: "img", "aria-label": label, style: { maxWidth: `${width}px` } },
      arcs,
      steps,
      pills,
    ),
    h(
      "figcaption",
      h("span.key.tour", "tour of the chosen words"),
      Object.keys(ARCS).map(
        (type) => drawn.some((arc) => arc[2] === type) && h(`span.key.${type}`, ARCS[type]),
      ),
      hidden > 0 && h("span", `${count(hidden, "far word")} left out`),
    ),
  ];
}

export function interactionGraph(groups) {
  const mined = groups.filter((group) => group.graph);
  if (!mined.length) return null;
  const [figure, others] = [h("figure.graph"), h("p.note")];
  function show({ graph }) {
    fill(figure, drawing(graph));
    const runners = graph.runners_up.map(([phrase, score]) => `${phrase} (${score.toFixed(2)})`);
    fill(others, runners.length > 0 && `Runners-up: ${runners.join(", ")}`);
  }
  show(mined[0]);
  const options = mined.map((group, place) =>
    h("option", `Group ${place + 1}: ${group.phrase}, ${count(group.clicks, "click")}`),
  );
  const onchange = ({ target }) => show(mined[target.selectedIndex]);
  const choice = mined.length > 1 && h("select", { "aria-label": "Group", onchange }, options);
  return section("Interaction graph", choice, figure, others);
}
