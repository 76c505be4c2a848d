import "./scans.css";
import { useMemo } from "preact/hooks";
import { isIntraday } from "../chart";
import { IconButton } from "../controls/IconButton";
import { REPEATS } from "../controls/presses";
import { saveCsv } from "../files/export";
import { count, day, dotted, isoDay } from "../format";
import { Icon } from "../Icon";
import { ALT } from "../keys";
import { listTitle } from "../lists/names";
import { openDialog, phone } from "../panels";
import { remembered } from "../remembered";
import { shownSymbol } from "../session/state";
import type { Failure, Screen } from "../wire";
import { ScanTable } from "./ScanTable";
import { closeScan, matches, step } from "./scan";
import { byReason, matchesAsCsv } from "./table";

const NAMED_IN_HEADING = 30;

const wide = remembered("scan-wide", false);

export function ScanPanel({ screen }: { screen: Screen }) {
  const { formula, sort, ascending, list, interval } = screen;
  const rows = matches.value;
  const place = rows.findIndex(({ symbol }) => symbol === shownSymbol.value);
  const edit = () =>
    openDialog({
      name: "scan",
      start: { condition: formula ?? undefined, sort: sort ?? undefined, ascending, list, interval },
    });
  return (
    <section
      class={wide.value ? "scan wide" : "scan"}
      aria-label="Scan results"
      style={{ "--terms": screen.columns.length }}
    >
      <div class="bar">
        <h2 class="clipped">{headline(screen)}</h2>
        {screen.source === "demo" && <span class="feed-status simulated">Simulated</span>}
        <span class="spacer" />
        <span class="scan-place number muted">
          {place >= 0 && `${count(place + 1)} / ${count(rows.length)}`}
        </span>
        {(["previous", "next"] as const).map((direction) => (
          <IconButton
            key={direction}
            icon={direction}
            label={direction === "next" ? "Next match" : "Previous match"}
            shortcut={`${ALT}+${direction === "next" ? "↓" : "↑"}`}
            disabled={rows.length === 0}
            onClick={() => step(direction)}
            {...REPEATS}
          />
        ))}
        {!phone.value && (
          <IconButton
            icon="widen"
            label="Larger table"
            aria-pressed={wide.value}
            onClick={() => {
              wide.value = !wide.value;
            }}
          />
        )}
        <IconButton icon="close" label="Close the scan" onClick={closeScan} />
      </div>
      <button
        type="button"
        class="scan-asked"
        title={`Edit the scan: ${formula ?? sort ?? ""}`}
        onClick={edit}
      >
        <code class="clipped">{formula ?? sort}</code>
        <span class="scan-facts clipped muted">{facts(screen)}</span>
        <Icon name="edit" size={14} />
      </button>
      {rows.length > 0 ? <ScanTable screen={screen} /> : <p class="empty">No symbol matches.</p>}
      <Failures failed={screen.failed} />
      <Actions screen={screen} />
    </section>
  );
}

function headline({ formula, count: all, matches: { length }, scanned, failed }: Screen): string {
  const judged = scanned - failed.length;
  const found = formula
    ? `${count(all)} of ${count(judged)} ${all === 1 ? "matches" : "match"}`
    : `${count(all)} ranked`;
  return length < all ? `${found}, first ${count(length)}` : found;
}

function facts({ list, interval, time }: Screen): string {
  const zone = isIntraday(interval) ? Intl.DateTimeFormat().resolvedOptions().timeZone : "UTC";
  return dotted(listTitle(list), interval, time !== null && day(time, zone));
}

/** Those that neither passed nor failed the test. */
function Failures({ failed }: { failed: readonly Failure[] }) {
  return useMemo(() => {
    if (failed.length === 0) return null;
    return (
      <section class="scan-failed" aria-label="Not judged">
        <h3>
          <Icon name="warning" size={14} />
          <span class="clipped">
            {count(failed.length)} not judged:{" "}
            {failed
              .slice(0, NAMED_IN_HEADING)
              .map(({ symbol }) => symbol)
              .join(", ")}
          </span>
        </h3>
        <ul>
          {[...byReason(failed)].map(([problem, symbols]) => (
            <li key={problem}>
              <strong>{symbols.join(", ")}</strong> {problem}
            </li>
          ))}
        </ul>
      </section>
    );
  }, [failed]);
}

function Actions({ screen }: { screen: Screen }) {
  const { formula, list, interval, time, source } = screen;
  const rows = matches.value;
  const name = ["scan", list, time !== null && isoDay(time), source === "demo" && "simulated"].filter(
    Boolean,
  );
  return (
    <div class="bar scan-actions">
      <button
        type="button"
        class="button"
        disabled={rows.length === 0}
        onClick={() => openDialog({ name: "list", symbols: rows.map(({ symbol }) => symbol) })}
      >
        <Icon name="list" size={15} /> Save as list
      </button>
      <button
        type="button"
        class="button"
        disabled={rows.length === 0}
        onClick={() => saveCsv(matchesAsCsv(screen, rows), name.join("_"))}
      >
        <Icon name="download" size={15} /> Save as CSV
      </button>
      {formula && (
        <button
          type="button"
          class="button"
          onClick={() => openDialog({ name: "alert", start: { formula, list, interval } })}
        >
          <Icon name="bell" size={15} /> Make it an alert
        </button>
      )}
    </div>
  );
}
