// The page's entry. `state/` holds what the page knows, as signals; the other folders draw it.

import { render } from "preact";
import { App } from "./app";
import { compiled, followEdits } from "./state/compilation";
import { followAddress } from "./state/navigation";
import { applySettings } from "./state/settings";
import "./styles/index.css";

applySettings();
followAddress().then(() => {
  followEdits();
  render(<App />, document.getElementById("app") as HTMLElement);
});

// The service worker downloads the whole site, which must hold up neither the first views nor a
// run that follows at once.
const FIRST_RUN_MILLISECONDS = 2000;
const stopWaiting = compiled.subscribe((answer) => {
  if (!answer) return;
  stopWaiting();
  const register = () => navigator.serviceWorker?.register("sw.js").catch(console.warn);
  if (import.meta.env.PROD) setTimeout(register, FIRST_RUN_MILLISECONDS);
});
