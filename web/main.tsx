// The page's entry. `state/` holds what the page knows, as signals; the other folders draw it.

import { render } from "preact";
import { App } from "./app";
import { followEdits } from "./state/compilation";
import { followAddress } from "./state/navigation";
import { applySettings } from "./state/settings";
import "./styles/index.css";

applySettings();
followAddress().then(() => {
  followEdits();
  render(<App />, document.getElementById("app") as HTMLElement);
});
