// One node on a page of its own, with longer lists.

import { decisionCommands } from "../actions.js";
import { get, remember } from "../api.js";
import { h } from "../dom.js";
import { evidence, lookingCommands } from "../evidence.js";
import { draw } from "../router.js";

export default async function nodePage({ id }) {
  const node = await get("node", { id, limit: 100 });
  const element = h("div.detail.alone", evidence(node, { id }, 12));
  const selected = () => node;
  function changed(ids) {
    if (ids) remember({ id: ids[0] });
    return draw();
  }
  const commands = { ...decisionCommands(selected, changed), ...lookingCommands(selected, element) };
  return { title: node.label, element, commands };
}
