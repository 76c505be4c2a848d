import "./replay.css";
import { IconButton } from "../controls/IconButton";
import { Menu } from "../controls/Menu";
import { REPEATS } from "../controls/presses";
import * as format from "../format";
import { Icon } from "../Icon";
import { SHORTCUTS } from "../keys";
import { chart } from "../session/state";
import { press } from "../session/tools";
import type { Score } from "../wire";
import { endReplay, picking, playOrPause, scores, stepReplay } from "./replay";

const SPEEDS = [0.5, 1, 2, 5, 10];

export function ReplayButton() {
  const { does, keys, run } = SHORTCUTS.replay;
  return (
    <button type="button" class="button" title={`${does} (${keys})`} aria-haspopup="dialog" onClick={run}>
      <Icon name="replay" size={14} /> Replay
    </button>
  );
}

export function ReplayBar() {
  const playback = chart.value?.playback;
  if (picking.value) return <PickingBar />;
  if (!playback) return null;
  const [day, clock] = playback.local.split("T");
  const speeds = SPEEDS.map((speed) => ({
    label: `${format.counted(speed, "bar")} a second`,
    chosen: speed === playback.speed,
    run: () => press("play_replay", { speed }),
  }));
  return (
    <section class="bar replay-bar" aria-label="Replay">
      <button
        type="button"
        class="button replay-time"
        title={`Replay from another time (${SHORTCUTS.replay.keys})`}
        aria-haspopup="dialog"
        onClick={SHORTCUTS.replay.run}
      >
        <strong>Replay</strong>
        <time class="number" dateTime={playback.local}>
          {format.dayOfIso(day as string)} {clock}
        </time>
      </button>
      <IconButton
        icon="step_back"
        label="Back one bar"
        shortcut="Shift+←"
        onClick={() => stepReplay(-1)}
        {...REPEATS}
      />
      <IconButton
        icon={playback.playing ? "pause" : "play"}
        label={playback.playing ? "Pause" : "Play"}
        shortcut={SHORTCUTS.play.keys}
        onClick={playOrPause}
      />
      <IconButton
        icon="step_forward"
        label="Forward one bar"
        shortcut="Shift+→"
        onClick={() => stepReplay(1)}
        {...REPEATS}
      />
      <Menu label="Replay speed" items={speeds}>
        {playback.speed}× <Icon name="chevron" size={14} />
      </Menu>
      <Scores plans={scores.rows.value} />
      <button
        type="button"
        class="button outlined replay-end"
        aria-label="End the replay"
        onClick={endReplay}
      >
        End
      </button>
    </section>
  );
}

/** The newest plan in words, where there is room, and all the plans' R. */
function Scores({ plans }: { plans: readonly Score[] }) {
  const newest = plans.findLast(({ exit_time }) => exit_time === null) ?? plans.at(-1);
  const total = plans.reduce((sum, { r }) => sum + (r ?? 0), 0);
  const isTotal = plans.some((plan) => plan !== newest && plan.r !== null);
  // A lone score is taken from the end of its sentence, where it could be cut off.
  const words = isTotal ? newest?.text : newest?.text.replace(/( at|:) \S+R\.$/, "");
  return (
    <p class="replay-score" title={plans.map(({ text }) => text).join("\n")}>
      <span class="clipped">{words ?? "Later prices are hidden. What you draw is practice."}</span>
      {plans.some(({ r }) => r !== null) && (
        <strong class={`number ${format.tone(total)}`} title="All the plans, open ones at the last price">
          {isTotal && <span>Total </span>}
          {format.signed(total, 2)}R
        </strong>
      )}
    </p>
  );
}

function PickingBar() {
  const cancel = () => {
    picking.value = false;
  };
  return (
    <section class="bar replay-bar" aria-label="Replay">
      <p class="replay-prompt clipped" role="status">
        Choose the last bar that you want to see.
      </p>
      <button type="button" class="button outlined replay-end" onClick={cancel}>
        Cancel
      </button>
    </section>
  );
}
