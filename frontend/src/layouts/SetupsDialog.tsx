import "./setups.css";
import { useSignal } from "@preact/signals";
import { FormEnd, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { IconButton } from "../controls/IconButton";
import { chart } from "../session/state";
import { change, tellWithUndo } from "../session/tools";
import { MAX_SETUP_NAME } from "../wire";

export function SetupsDialog() {
  const name = useSignal("");
  const attempt = useAttempt();
  const setups = chart.value?.setups ?? [];
  const taken = setups.some((each) => each.toLowerCase() === name.value.trim().toLowerCase());

  /** The dialog would cover the toast that offers to undo it. */
  async function finish(tool: string, setup: string) {
    tellWithUndo(await change(tool, { name: setup }));
    attempt.close();
  }

  return (
    <Dialog title="Set-ups" size="narrow">
      <form class="dialog-body" onSubmit={attempt.onSubmit(() => finish("save_setup", name.value))}>
        {setups.length > 0 && (
          <ul class="card setups" aria-label="Saved set-ups">
            {setups.map((setup) => (
              <li key={setup} class="row">
                <button
                  type="button"
                  class="row-main"
                  aria-label={`Load ${setup}`}
                  onClick={() => attempt.run(() => finish("load_setup", setup))}
                >
                  <strong class="clipped spacer">{setup}</strong>
                  <span class="muted">Load</span>
                </button>
                <IconButton
                  icon="trash"
                  label={`Delete ${setup}`}
                  small
                  onClick={() => attempt.run(() => finish("delete_setup", setup))}
                />
              </li>
            ))}
          </ul>
        )}
        <p class="muted">
          A set-up keeps the layout, intervals, indicators and styles, to put on any symbol.
        </p>
        <TextField label="Save this as" value={name} maxLength={MAX_SETUP_NAME} autofocus={!setups.length} />
        <FormEnd attempt={attempt} submit={taken ? "Replace" : "Save"} />
      </form>
    </Dialog>
  );
}
