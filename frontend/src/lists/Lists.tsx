/** The watchlist and the alerts, and the tabs that choose between them. */

import "./lists.css";
import { AlertList } from "../alerts/AlertList";
import { unread } from "../alerts/alerts";
import { IconButton } from "../controls/IconButton";
import { Icon, type IconName } from "../Icon";
import { SHORTCUTS } from "../keys";
import { type ListName, phone, phonePanel, reveal } from "../panels";
import { screen } from "../scans/scan";
import { say } from "../session/connection";
import { chart } from "../session/state";
import { addToWatchlist, Watchlist } from "./Watchlist";

const TITLES: Record<ListName, string> = { watchlist: "Watchlist", alerts: "Alerts" };

export function Lists({ shown }: { shown: ListName }) {
  return (
    <section class="lists" aria-label={TITLES[shown]}>
      <div class="bar">
        {phone.value ? (
          <h2>{TITLES[shown]}</h2>
        ) : (
          (["watchlist", "alerts"] as const).map((name) => (
            <button
              key={name}
              type="button"
              class="tab"
              aria-pressed={name === shown}
              onClick={() => reveal(name)}
            >
              {TITLES[name]}
              {name === "alerts" && <UnreadCount />}
            </button>
          ))
        )}
        <span class="spacer" />
        {shown === "watchlist" && !!chart.value?.watchlist.length && (
          <button type="button" class="button muted" title="What needs attention" onClick={brief}>
            Brief
          </button>
        )}
        {shown === "watchlist" ? (
          <IconButton icon="plus" label="Add to the watchlist" onClick={addToWatchlist} />
        ) : (
          <IconButton
            icon="plus"
            label="New alert"
            shortcut={SHORTCUTS.alert.keys}
            onClick={SHORTCUTS.alert.run}
          />
        )}
      </div>
      {shown === "watchlist" ? <Watchlist /> : <AlertList />}
    </section>
  );
}

function brief(): void {
  say("Morning brief");
  reveal("conversation");
}

function UnreadCount() {
  if (unread.value.length === 0) return null;
  return (
    <span class="badge">
      {unread.value.length}
      <span class="visually-hidden"> unread</span>
    </span>
  );
}

const PHONE_PANELS: [typeof phonePanel.value, IconName, string][] = [
  [null, "candles", "Chart"],
  ["conversation", "chat", "Conversation"],
  ["watchlist", "list", TITLES.watchlist],
  ["scan", "scan", "Scan"],
  ["alerts", "bell", TITLES.alerts],
];

export function PhoneTabs() {
  return (
    <nav class="phone-tabs" aria-label="Panels">
      {PHONE_PANELS.map(([name, icon, label]) => (
        <button
          key={label}
          type="button"
          aria-pressed={phonePanel.value === name}
          onClick={() => {
            if (name === "scan" && !screen.value) SHORTCUTS.scan.run();
            else phonePanel.value = phonePanel.value === name ? null : name;
          }}
        >
          <Icon name={icon} size={20} />
          {label}
          {name === "alerts" && <UnreadCount />}
        </button>
      ))}
      <button type="button" aria-haspopup="dialog" onClick={SHORTCUTS.notes.run}>
        <Icon name="note" size={20} />
        Notes
      </button>
    </nav>
  );
}
