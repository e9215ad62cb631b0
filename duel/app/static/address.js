// What the page remembers: in its address, for Back and bookmarks; or in the tab, for a reload.

export const address = () => Object.fromEntries(new URLSearchParams(location.search));

// Sets some keys and leaves the others; `undefined` removes one. Back undoes it, unless `replace`.
export function setAddress(changes, { replace = false } = {}) {
  const kept = Object.entries({ ...address(), ...changes }).filter(([, value]) => value !== undefined);
  const url = new URL(location);
  url.search = new URLSearchParams(kept);
  if (url.href !== location.href) history[replace ? "replaceState" : "pushState"](null, "", url);
  keepAddress();
}

// A browser may forbid storage, or have no room left. The app then merely forgets.
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

// Says whether it could.
export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

let shared;

// From here on, these keys of the address follow the person to the other screens of this game, and
// the rest are there again when they come back to this one.
export function shareAddress(keys) {
  shared = keys;
  for (const kind of ["popstate", "pageshow"]) addEventListener(kind, keepAddress);
  keepAddress();
}

function keepAddress() {
  if (!shared) return;
  const { game, screen } = document.getElementById("screen").dataset;
  const part = (isShared) => Object.fromEntries(Object.entries(address()).filter(([key]) => shared.includes(key) === isShared));
  remember(`shared by ${game}`, part(true));
  remember(`address of ${screen}`, part(false));
  linkScreens();
}

export function linkScreens() {
  for (const link of document.querySelectorAll("a[data-to]")) {
    link.search = new URLSearchParams({ ...recall(`shared by ${link.dataset.game}`), ...recall(`address of ${link.dataset.to}`) });
  }
}
