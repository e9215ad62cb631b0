// What the components share.

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children); // strings go in as text, never as markup
  return made;
}

function factList(facts) {
  const items = facts.map(([label, figure, chosen]) =>
    element("div", { class: chosen ? "chosen" : "" },
      element("dt", {}, label), " ", element("dd", {}, figure), " "));
  return element("dl", {}, ...items);
}
