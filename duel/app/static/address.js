// What the page remembers: in its address, for Back and bookmarks; or in the tab, for a reload.

export const address = () => Object.fromEntries(new URLSearchParams(location.search));

// Sets some keys and leaves the others; `undefined` removes one. Back undoes it, unless `replace`.
export function setAddress(changes, { replace = false } = {}) {
  const kept = Object.entries({ ...address(), ...changes }).filter(([, value]) => value !== undefined);
  const url = new URL(location);
  url.search = new URLSearchParams(kept);
  if (url.href !== location.href) history[replace ? "replaceState" : "pushState"](null, "", url);
}

// A browser may forbid storage, or have no room left. The app then merely forgets.
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

// Makes each link in the navigation carry the rules last set for its game.
export function linkScreens() {
  for (const link of document.querySelectorAll("a[data-game]")) {
    link.search = new URLSearchParams(recall(`rules of ${link.dataset.game}`) ?? {});
  }
}
