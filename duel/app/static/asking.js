// Asks the server, with progress, a way to cancel, and errors beside their fields.

import { button, clearErrors, showError } from "./fields.js";
import { pointTo, stopPointing } from "./nearby.js";

const QUIET_MS = 250; // a shorter wait shows nothing, so that the page does not flicker
const UNREACHABLE = "duel is not answering. Check that duel serve is still running.";

// Makes a function `ask(endpoint, data, words, replaces)`, whose waits and errors show inside
// `status`. It gives the result, or `undefined` if the request failed, was cancelled or was
// overtaken: each call cancels the one before, so a late reply never overwrites a newer one.
// `ask.cancel()` only cancels.
//
// `replaces` are the elements that hold the last answer. They fade while it waits, and go if no
// answer comes, so that none stays beside rules that it is not for.
//
// `retry` is called by the "Try again" button, which is offered only if it is given, and `onError`
// with each error. Work that is done `aside` keeps its waits and errors to `status`.
export function asker(status, { retry, onError, aside = false } = {}) {
  const outdated = new Set();
  let current, blamed;
  status.classList.add("status");
  status.setAttribute("role", "status");
  const point = (text) => aside || pointTo(status, text);

  function tell(kind, message, again = retry && button("Try again", () => retry())) {
    const focused = status.contains(document.activeElement);
    status.replaceChildren(element("div", { class: `notice ${kind}` }, element("span", {}, message), again));
    if (focused) again?.focus();
    for (const each of outdated) each.classList.add("withdrawn");
  }

  function refuse(reply) {
    const label = !aside && reply.field && showError(reply.field, reply.error);
    if (label) {
      blamed = reply.field;
      if (outdated.size) tell("", `There is no answer yet. See the message under “${label}”.`, null);
    } else {
      tell("bad", reply.error);
      point(reply.error);
    }
    onError?.(reply);
  }

  async function ask(endpoint, data = {}, words = "Working it out", replaces = []) {
    ask.cancel();
    const request = (current = new AbortController());
    const progress = element("span", { "aria-live": "off" }, `${words}…`);
    const cancel = button("Cancel", () => {
      request.abort();
      tell("", "Cancelled.");
    });
    const waiting = element("div", { class: "waiting" }, element("progress", { "aria-label": words }), progress, cancel);
    const onProgress = (text) => {
      progress.textContent = `${text || words}…`;
      if (waiting.isConnected) point(progress.textContent);
    };
    const timer = setTimeout(() => {
      if (request.signal.aborted) return;
      status.replaceChildren(waiting);
      point(progress.textContent);
    }, QUIET_MS);
    for (const each of replaces) outdated.add(each);
    for (const each of outdated) each.classList.add("stale");
    const reply = await post(endpoint, data, request.signal, onProgress).catch(() => ({ error: UNREACHABLE }));
    clearTimeout(timer);
    if (request.signal.aborted) return undefined;
    ask.cancel(); // which clears the wait
    if (reply.error !== undefined) return refuse(reply);
    for (const each of outdated) each.classList.remove("stale", "withdrawn");
    outdated.clear();
    return reply.result;
  }

  ask.cancel = () => {
    current?.abort();
    status.replaceChildren();
    if (!aside) stopPointing();
    if (blamed) clearErrors(blamed);
    blamed = undefined;
  };
  return ask;
}

async function post(endpoint, data, signal, onProgress) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/api/${endpoint}`, { method: "POST", headers, body: JSON.stringify(data), signal });
  if (!response.ok) return { error: await response.text() };
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, reply] = ["", { error: UNREACHABLE }];
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      if ("progress" in line) onProgress(line.progress);
      else reply = line;
    }
  }
  return reply;
}

// Saves a result of the form { name, text } as a file.
export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A file or a Blob, as `RequestData.upload` takes it.
export const base64 = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(file);
});
