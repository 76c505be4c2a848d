import "./theme.css";
import "./controls/controls.css";
import { render } from "preact";
import { App, BadSession } from "./App";
import { listenForKeys } from "./keys";
import { alerts, announceAlerts } from "./lists/alerts";
import { quotes } from "./lists/quotes";
import { connect } from "./session/connection";
import { sessionIdIsValid } from "./session/id";

if (sessionIdIsValid) {
  connect();
  quotes.start();
  alerts.start();
  announceAlerts();
  listenForKeys();
}
render(sessionIdIsValid ? <App /> : <BadSession />, document.body);
