import { useSignal, useSignalEffect } from "@preact/signals";
import { IconButton } from "../controls/IconButton";
import { Menu } from "../controls/Menu";
import { REPEATS } from "../controls/presses";
import { Icon, type IconName } from "../Icon";
import { SHORTCUTS } from "../keys";
import { LayoutMenu } from "../layouts/LayoutMenu";
import { narrowWindow, openDialog, phone } from "../panels";
import { chart, frame, shownInterval } from "../session/state";
import { press } from "../session/tools";
import { entries, intervalsWith, STYLES } from "./choices";
import { TimeframeMenu } from "./Timeframes";

const RECENT_COMMANDS = 2;

export function Toolbar() {
  const style = chart.value?.style ?? "candles";
  const styles = entries(STYLES).map(([value, label]) => ({
    label,
    icon: value,
    chosen: value === style,
    run: () => press("set_chart_style", { style: value }),
  }));
  return (
    <fieldset class="bar toolbar" aria-label="Chart controls" disabled={!chart.value}>
      {narrowWindow.value ? <IntervalMenu /> : <IntervalButtons />}
      {narrowWindow.value && <TimeframeMenu />}
      <hr />
      <Menu label="Chart style" shows={STYLES[style]} items={styles}>
        <Icon name={style} />
        <span class="wide-only">{STYLES[style]}</span>
      </Menu>
      <LayoutMenu />
      <hr />
      <Opener icon="indicator" label="Indicators" open={SHORTCUTS.indicators.run} />
      <Opener icon="formula" label="Formula" open={SHORTCUTS.formula.run} />
      <Opener
        icon="compare"
        label="Compare"
        open={() => openDialog({ name: "search", purpose: "compare" })}
      />
      {!phone.value && <Opener icon="scan" label="Scan" open={SHORTCUTS.scan.run} />}
      <Opener icon="bell" label="Alert" open={SHORTCUTS.alert.run} />
      {!phone.value && (
        <IconButton icon="note" label="Notes" shortcut={SHORTCUTS.notes.keys} onClick={SHORTCUTS.notes.run} />
      )}
      <RecentCommands />
      <IconButton
        icon="undo"
        label="Undo"
        shortcut={SHORTCUTS.undo.keys}
        onClick={SHORTCUTS.undo.run}
        {...REPEATS}
      />
      <IconButton
        icon="redo"
        label="Redo"
        shortcut={SHORTCUTS.redo.keys}
        onClick={SHORTCUTS.redo.run}
        {...REPEATS}
      />
    </fieldset>
  );
}

function Opener({ icon, label, open }: { icon: IconName; label: string; open(): void }) {
  return (
    <button
      type="button"
      class="button"
      aria-label={label}
      title={label}
      aria-haspopup="dialog"
      onClick={open}
    >
      <Icon name={icon} />
      <span class="wide-only">{label}</span>
    </button>
  );
}

/** The last change, whoever made it: a click, another tab, or a program over HTTP or MCP. */
function RecentCommands() {
  const latest = useSignal({ seq: 0, text: "" });
  useSignalEffect(() => {
    const state = frame.value;
    if (!state?.commands.length) return;
    latest.value = { seq: state.seq, text: state.commands.slice(-RECENT_COMMANDS).join("  ") };
  });
  return (
    <span key={latest.value.seq} class="recent-commands muted">
      <span class="clipped">{latest.value.text}</span>
    </span>
  );
}

/** A symbol that lacks the interval asked for is shown in another, and that is the one to mark. */
function markedInterval(): string | undefined {
  const asked = chart.value?.interval;
  return asked === "auto" ? asked : (shownInterval.value ?? asked);
}

function IntervalButtons() {
  const marked = markedInterval();
  return (
    <fieldset class="options" aria-label="Interval">
      {intervalsWith(marked).map(([interval, { short, long }]) => (
        <button
          key={interval}
          type="button"
          class={interval === shownInterval.value ? "button in-use" : "button"}
          title={long}
          aria-pressed={interval === marked}
          onClick={() => press("set_chart_interval", { interval })}
        >
          {short}
        </button>
      ))}
    </fieldset>
  );
}

function IntervalMenu() {
  const marked = markedInterval();
  const items = intervalsWith(marked).map(([interval, { short, long }]) => ({
    label: interval === "auto" ? short : long,
    chosen: interval === marked,
    run: () => press("set_chart_interval", { interval }),
  }));
  const shown = shownInterval.value ?? chart.value?.interval;
  return (
    <Menu label="Interval" shows={shown} items={items}>
      {shown} <Icon name="chevron" size={14} />
    </Menu>
  );
}
