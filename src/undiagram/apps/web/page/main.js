import { say } from "./dom.js";
import { watchEditing } from "./editing.js";
import { watchOpening } from "./opening.js";
import { watchResults } from "./results.js";

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  say(event.reason.message, true);
});
watchEditing();
watchResults();
watchOpening();
