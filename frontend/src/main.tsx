import "./theme.css";
import "./controls/controls.css";
import { render } from "preact";
import { App, BadSession } from "./App";
import { alerts, announceAlerts } from "./alerts/alerts";
import { notifications } from "./alerts/Delivery";
import { guardPresses } from "./controls/presses";
import { listenForKeys } from "./keys";
import { quotes } from "./lists/quotes";
import { pinnedNotes } from "./notes/pinned";
import { driveReplay } from "./replay/replay";
import { openScansOfReplies } from "./scans/scan";
import { connect } from "./session/connection";
import { sessionIdIsValid } from "./session/id";
import { dropStaleSelections } from "./session/selection";
import { followSystemTheme } from "./theme";
import "./shortScreens.css";

if (sessionIdIsValid) {
  connect();
  quotes.start();
  alerts.start();
  notifications.start();
  announceAlerts();
  openScansOfReplies();
  dropStaleSelections();
  driveReplay();
  guardPresses();
  listenForKeys();
  pinnedNotes.start();
}
followSystemTheme();
render(sessionIdIsValid ? <App /> : <BadSession />, document.body);
