import "./theme.css";
import "./controls/controls.css";
import { render } from "preact";
import { App, BadSession } from "./App";
import { listenForKeys } from "./keys";
import { alerts, announceAlerts } from "./lists/alerts";
import { quotes } from "./lists/quotes";
import { connect } from "./session/connection";
import { sessionIdIsValid } from "./session/id";
import { followSystemTheme } from "./theme";

if (sessionIdIsValid) {
  connect();
  quotes.start();
  alerts.start();
  announceAlerts();
  listenForKeys();
}
followSystemTheme();
render(sessionIdIsValid ? <App /> : <BadSession />, document.body);
