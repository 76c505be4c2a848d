/** Space held to talk, and Escape to stop. */

import type { Voice } from "./voice";

/** A press shorter than this is a tap. */
export const TAP_MS = 300;

/** Space keeps its own meaning in text, on a control that the keyboard reached, and in a dialog. */
function spaceIsFree(target: EventTarget | null, byKeyboard: boolean): boolean {
  if (!(target instanceof Element) || target.closest("dialog, [role=dialog], [role=menu]")) return false;
  if (target.id === "command-line") return (target as HTMLInputElement).value === "";
  if (target.matches("input, textarea, select, [contenteditable]")) return false;
  return !(byKeyboard && target.matches("button, a, summary"));
}

export function listenToKeys(voice: Voice): void {
  let downAt: number | undefined;
  // A click leaves the focus on its button, and the next Space is then meant for talking.
  let byKeyboard = true;

  const down = (event: KeyboardEvent) => {
    if (event.key === "Tab") byKeyboard = true;
    if (event.key === "Escape" && (voice.mode.value || voice.reader.reading.value)) {
      if (voice.reader.reading.value) voice.reader.stop();
      else voice.cancel();
    }
    if (event.key !== " " || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (downAt !== undefined) return event.preventDefault();
    if (event.repeat || !spaceIsFree(event.target, byKeyboard)) return;
    event.preventDefault();
    if (voice.mode.value === "hands-free") return voice.reader.stop();
    downAt = event.timeStamp;
    void voice.start("held");
  };

  const up = (event: KeyboardEvent) => {
    if (event.key !== " " || downAt === undefined) return;
    event.preventDefault();
    const tapped = event.timeStamp - downAt < TAP_MS;
    downAt = undefined;
    if (voice.mode.value !== "held") return;
    if (!tapped) return voice.finish();
    voice.cancel();
    voice.show("Hold Space while you talk.");
  };

  // No keyup follows once the window has lost the focus, and half a sentence must not be acted on.
  const blur = () => {
    if (downAt !== undefined) voice.cancel();
    downAt = undefined;
  };

  addEventListener("keydown", down);
  addEventListener("keyup", up);
  addEventListener("blur", blur);
  addEventListener("pointerdown", () => (byKeyboard = false));
}
