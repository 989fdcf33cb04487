// Every view has an address: /NAME is drawn by views/NAME.js, which gives { title, element, commands, shown }.

import { parameters } from "./api.js";
import { fill, h } from "./dom.js";

const TABS = { gaps: "overview", changes: "overview", unclicked: "overview", story: "hot" };

export let view = {};

function failure(error) {
  const back = h("a", { href: "/queue" }, "Back to the queue");
  return {
    title: "Not shown",
    element: h("div.page", h("h1", "This cannot be shown"), h("p", error.message), back),
  };
}

export async function draw() {
  const name = location.pathname.slice(1) || "queue";
  view = await import(`./views/${name}.js`).then((module) => module.default(parameters())).catch(failure);
  document.title = `${view.title} · GIANT`;
  for (const tab of document.querySelectorAll("#top nav a")) {
    tab.ariaCurrent = tab.pathname === `/${TABS[name] ?? name}` ? "page" : null;
  }
  fill(document.querySelector("main"), view.element);
  view.element.tabIndex = -1;
  view.element.focus();
  await view.shown?.();
}

export function go(url) {
  history.pushState(null, "", url);
  return draw();
}
