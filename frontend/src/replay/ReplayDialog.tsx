import { useSignal } from "@preact/signals";
import { FormEnd, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { Icon } from "../Icon";
import { chart } from "../session/state";
import { picking, startReplay } from "./replay";

export function ReplayDialog() {
  const day = useSignal(chart.value?.playback?.local.slice(0, 10) ?? "");
  const attempt = useAttempt();

  async function start(time: string) {
    await startReplay({ time });
    attempt.close();
  }

  function pick() {
    picking.value = true;
    attempt.close();
  }

  return (
    <Dialog title="Replay" size="narrow">
      <form class="dialog-body" onSubmit={attempt.onSubmit(() => start(day.value))}>
        <p class="muted">Go back to a past bar and step on from it. No chart or answer sees a later price.</p>
        <div class="replay-starts">
          <button type="button" class="button outlined" onClick={pick}>
            <Icon name="cursor" /> Choose a bar
          </button>
          <button type="button" class="button outlined" onClick={() => attempt.run(() => start("random"))}>
            <Icon name="random" /> Random date
          </button>
        </div>
        <TextField label="From the close of" value={day} date autofocus />
        <FormEnd attempt={attempt} submit="Start" />
      </form>
    </Dialog>
  );
}
