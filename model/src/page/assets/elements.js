// Making elements. A string always becomes a text node, so no name can be taken for markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const card = (name, title, ...children) =>
  html("section", { class: `card ${name}` }, html("h2", {}, title), children);

const clamp = (number, least, most) => Math.max(least, Math.min(most, number));

const grouped = (number) => number.toLocaleString("en");

