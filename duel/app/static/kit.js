// All that a screen needs, in one import.

// The report's components are plain scripts, since it is one file.
export const { element, mountAdviser } = window;
export { address, recall, remember, setAddress } from "./address.js";
export { asker, base64, download } from "./asking.js";
export { button, clearErrors, declared, declaredField, field, menu, showError } from "./fields.js";
export { moveGuard, restarter } from "./moves.js";
export { pointTo, stopPointing } from "./nearby.js";
export { fill, lines, listTable, SEATS, titled } from "./parts.js";
export { rulesForm } from "./rules.js";
