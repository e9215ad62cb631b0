// The rules form, drawn from a description of forms.py. The address is its only state.

import { address, setAddress, shareAddress } from "./address.js";
import { button, clearErrors, field, menu } from "./fields.js";
import { titled } from "./parts.js";

const TYPING_MS = 450;
const duelForm = () => JSON.parse(document.getElementById("duel-form").textContent);
const presetName = (name) => titled(name).replaceAll("-", " ");
const onPhone = () => matchMedia("(width < 56rem)").matches;

// Draws the form into `root`. `onChange(rules)` is called once as soon as the caller has returned,
// and again on every change, Back included. `rules` is what `RequestData.rules` reads: the preset and the
// rules that differ from it. A `folded` form is one line until it is opened.
export function rulesForm(root, { onChange, folded = onPhone(), form = duelForm() }) {
  const keys = ["preset", ...form.controls.map((control) => control.name)];
  const current = () => Object.fromEntries(Object.entries(address()).filter(([key]) => keys.includes(key)));
  const presetOf = (rules) => form.presets[rules.preset] ?? form.presets.standard;
  let told, timer;

  const controls = form.controls.map(controlOf);
  for (const { field, wide } of controls) field.classList.toggle("wide", wide);
  const preset = menu("preset", Object.keys(form.presets).map((name) => [name, presetName(name)]));
  const presetField = field("Game", preset);
  const reset = button("Undo my changes", () => {
    set({ preset: current().preset });
    preset.focus();
  }, { class: "quiet" });
  const groups = [...new Set(controls.map((control) => control.group))].map((group) => {
    const members = controls.filter((control) => control.group === group).map((control) => control.field);
    const grid = element("div", { class: "grid" }, ...members);
    return group ? element("details", {}, element("summary", {}, group), grid) : grid;
  });
  const body = element("form", { "aria-label": "Rules", novalidate: "" }, presetField, ...groups, reset);
  const brief = element("span", { class: "brief" });
  const fold = element("details", { open: !folded }, element("summary", {}, "Rules", brief), body);
  root.classList.add("rules", "panel");
  root.replaceChildren(fold);

  function describe(rules = current()) {
    const changes = controls.filter(({ name }) => name in rules)
      .map(({ name, label, words }) => `${label.toLowerCase()}: ${words(rules[name])}`);
    return [presetName(rules.preset || "standard"), ...changes].join(" · ");
  }

  // The same for the same rules, in whatever order and from whichever preset they were set.
  const nameOf = (rules = current()) => JSON.stringify(controls.map(({ name }) => rules[name] ?? presetOf(rules).values[name]));

  function fill() {
    const rules = current();
    choose(preset, rules.preset ?? "standard");
    for (const { name, write } of controls) write(rules[name] ?? presetOf(rules).values[name]);
    announce();
  }

  function announce() {
    const rules = current();
    for (const { name, field } of controls) field.classList.toggle("changed", name in rules);
    presetField.querySelector(".hint").textContent = presetOf(rules).summary;
    reset.hidden = !controls.some(({ name }) => name in rules);
    brief.textContent = describe(rules);
    if (told === (told = JSON.stringify(rules))) return;
    for (const key of keys) clearErrors(key);
    queueMicrotask(() => onChange(rules));
  }

  function store(rules) {
    clearTimeout(timer);
    const stored = { ...rules, preset: rules.preset === "standard" ? undefined : rules.preset };
    setAddress(Object.fromEntries(keys.map((key) => [key, stored[key]])));
  }

  function set(rules) {
    store(rules);
    fill();
  }

  function read() {
    const { values } = presetOf(current());
    const typed = controls.map(({ name, read }) => [name, read()]).filter(([name, text]) => text !== values[name]);
    store({ preset: current().preset, ...Object.fromEntries(typed) });
    announce();
  }

  body.onchange = ({ target }) => (target === preset ? set({ preset: preset.value }) : read());
  body.oninput = ({ target }) => {
    clearTimeout(timer);
    if (target.type === "text") timer = setTimeout(read, TYPING_MS);
  };
  body.onsubmit = (event) => event.preventDefault();
  addEventListener("popstate", fill);
  shareAddress([...keys, "against"]); // the opponent is as much a part of the game as its rules
  fill();
  for (const changed of body.querySelectorAll(":scope > details .changed")) changed.closest("details").open = true;
  return { current, set, describe, nameOf };
}

// An address may hold a value that the menu lacks.
function choose(select, value) {
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(value, value));
  select.value = value;
}

function controlOf(control) {
  const kind = control.tick ? tickBox : control.several ? tickBoxes : control.choices.length ? choice : text;
  const words = new Map([["", "none"], ["true", "yes"], ["false", "no"], ...control.choices]);
  return { ...control, words: (value) => (words.get(value) ?? value).toLowerCase(), ...kind(control) };
}

function tickBox({ name, label, hint }) {
  const box = element("input", { type: "checkbox", name });
  return { field: field(label, box, hint), read: () => String(box.checked), write: (value) => (box.checked = value === "true") };
}

function tickBoxes({ name, label, hint, choices }) {
  const boxes = choices.map(([value]) => element("input", { type: "checkbox", name, value }));
  return {
    field: element("fieldset", { class: "field", "data-field": name },
      element("legend", {}, label),
      ...boxes.map((box, index) => element("label", {}, box, choices[index][1])),
      element("p", { class: "hint" }, hint),
      element("p", { class: "error", role: "alert" })),
    read: () => boxes.filter((box) => box.checked).map((box) => box.value).join(),
    write: (value) => boxes.forEach((box) => (box.checked = value.split(/[\s,]+/).includes(box.value))),
  };
}

function choice({ name, label, hint, choices }) {
  const select = menu(name, choices);
  return { field: field(label, select, hint), read: () => select.value, write: (value) => choose(select, value) };
}

function text({ name, label, hint, steps }) {
  const input = element("input", { type: "text", name, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const stepper = (sign, step, way) => button(sign, () => {
    input.value = Math.max((Number(input.value) || 0) + step, 1);
    input.dispatchEvent(new Event("change", { bubbles: true }));
  }, { "aria-label": `${label}: one ${way}` });
  const control = steps ? element("div", { class: "stepper" }, stepper("−", -1, "less"), input, stepper("+", 1, "more")) : input;
  return { field: field(label, control, hint), read: () => input.value.trim(), write: (value) => (input.value = value) };
}
