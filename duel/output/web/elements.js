// What the components share.

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  const given = (value) => value !== false && value !== null && value !== undefined;
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else if (given(value) || (value === false && name.startsWith("aria-"))) made.setAttribute(name, value);
  }
  made.append(...children.filter(given)); // strings go in as text, never as markup
  return made;
}

function factList(facts) {
  const items = facts.map(([label, figure, chosen]) =>
    element("div", { class: chosen ? "chosen" : "" },
      element("dt", {}, label), " ", element("dd", {}, figure), " "));
  return element("dl", {}, ...items);
}
