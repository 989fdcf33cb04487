// Building elements. A string child always becomes a text node, so no text of a log is ever markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, classes, [first, ...rest]) {
  const hasAttributes = first?.constructor === Object;
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(hasAttributes ? first : {})) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name === "style")
      Object.assign(element.style, value); // the CSP forbids the attribute
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(hasAttributes ? rest : [first, ...rest]));
  return element;
}

/** h("a.quiet", { href }, "text", child): the attributes are optional. */
export function h(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return build(document.createElement(tag), classes, content);
}

export function svg(name, ...content) {
  const [tag, ...classes] = name.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));
