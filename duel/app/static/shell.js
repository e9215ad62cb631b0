// Starts the screen that the page is for.

import { linkScreens } from "./address.js";

const root = document.getElementById("screen");
linkScreens();
// A held key would press a button again and again, and then whichever takes its place.
addEventListener("keydown", (event) => {
  const presses = event.key === "Enter" ? "button, input" : event.key === " " && "button";
  if (event.repeat && presses && event.target.matches(presses)) event.preventDefault();
});
(await import(`./${root.dataset.screen}.js`)).default(root);
