// Starts the screen that the page is for.

import { linkScreens } from "./address.js";

const root = document.getElementById("screen");
linkScreens();
(await import(`./${root.dataset.screen}.js`)).default(root);
