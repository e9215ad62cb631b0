// Asks the server, with progress, a way to cancel, and errors beside their fields.

import { button, clearErrors, showError } from "./fields.js";

const QUIET_MS = 250; // a shorter wait shows nothing, so that the page does not flicker
const UNREACHABLE = "duel is not answering. Check that duel serve is still running.";

// Makes a function `ask(endpoint, data, words)`, whose waits and errors show inside `status`. It
// gives the result, or `undefined` if the request failed, was cancelled or was overtaken: each call
// cancels the one before, so a late reply never overwrites a newer one. `ask.cancel()` only cancels.
//
// `dims` is an element that is marked as out of date until a result comes. `retry` is called by
// the "Try again" button, which is offered only if it is given.
export function asker(status, { dims, retry, besideFields = true } = {}) {
  let current, blamed;
  status.classList.add("status");
  status.setAttribute("role", "status");

  function tell(kind, message) {
    const again = retry && button("Try again", () => retry());
    const focused = status.contains(document.activeElement);
    status.replaceChildren(element("div", { class: `notice ${kind}` }, element("span", {}, message), again));
    if (focused) again?.focus();
  }

  async function ask(endpoint, data = {}, words = "Working it out") {
    ask.cancel();
    const request = (current = new AbortController());
    const progress = element("span", { "aria-live": "off" }, `${words}…`);
    const cancel = button("Cancel", () => {
      request.abort();
      tell("", "Cancelled.");
    });
    const waiting = element("div", { class: "waiting" }, element("progress", { "aria-label": words }), progress, cancel);
    const timer = setTimeout(() => request.signal.aborted || status.replaceChildren(waiting), QUIET_MS);
    dims?.classList.add("stale");
    const onProgress = (text) => (progress.textContent = `${text || words}…`);
    const reply = await post(endpoint, data, request.signal, onProgress).catch(() => ({ error: UNREACHABLE }));
    clearTimeout(timer);
    if (request.signal.aborted) return undefined;
    status.replaceChildren();
    if (reply.error === undefined) {
      dims?.classList.remove("stale");
      return reply.result;
    }
    if (besideFields && reply.field && showError(reply.field, reply.error)) blamed = reply.field;
    else tell("bad", reply.error);
    return undefined;
  }

  ask.cancel = () => {
    current?.abort();
    status.replaceChildren();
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
