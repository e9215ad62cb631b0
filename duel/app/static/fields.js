// Controls with their labels, and errors beside them.

let made = 0;

export const button = (text, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, text);

// `choices` are [value, words] pairs.
export const menu = (name, choices, attributes = {}) =>
  element("select", { name, autocomplete: "off", ...attributes },
    ...choices.map(([value, words]) => element("option", { value }, words)));

// The `label` and the `choices` of one of the screen's CONTROLS. The server's messages use them too.
export const declared = (name) => JSON.parse(document.getElementById("controls").textContent)[name];

// A control under its declared label.
export const declaredField = (control, hint) => field(declared(control.name).label, control, hint);

// A labelled control. An error from the server finds it by the control's `name`.
export function field(label, control, hint = "") {
  const input = control.matches("[name]") ? control : control.querySelector("[name]");
  const id = (input.id ||= `field-${++made}`);
  input.setAttribute("aria-describedby", `${id}-hint ${id}-error`);
  const caption = element("label", { for: id }, label);
  const tick = input.type === "checkbox";
  return element("div", { class: tick ? "field tick" : "field", "data-field": input.name },
    ...(tick ? [control, caption] : [caption, control]),
    element("p", { class: "hint", id: `${id}-hint` }, hint),
    element("p", { class: "error", id: `${id}-error`, role: "alert" }));
}

// Shows a message beside its field, and gives that field's label; or false, if the page has none.
export function showError(name, message) {
  const found = document.querySelector(`[data-field="${CSS.escape(name)}"]`);
  if (!found || found.closest("[hidden]")) return false;
  found.querySelector(".error").textContent = message;
  found.querySelector("[name]").setAttribute("aria-invalid", "true");
  for (let fold = found; (fold = fold.parentNode.closest("details")); ) fold.open = true;
  found.scrollIntoView({ block: "nearest" });
  return found.querySelector("label, legend").textContent;
}

// Of one field, or with no name of all.
export function clearErrors(name) {
  for (const each of document.querySelectorAll("[data-field]")) {
    if (name !== undefined && each.dataset.field !== name) continue;
    each.querySelector(".error").textContent = "";
    each.querySelector("[name]").removeAttribute("aria-invalid");
  }
}
