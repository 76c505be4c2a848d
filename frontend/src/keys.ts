/** The keys that work anywhere on the page. A plain character always goes to the command line. */

import { commandInput } from "./command/draft";
import { selectChart } from "./layouts/select";
import { dialog, openDialog } from "./panels";
import { picking, playOrPause, stepReplay } from "./replay/replay";
import { step } from "./scans/scan";
import { stop, transcript } from "./session/connection";
import { chart, chartHandle, progress, replayTime } from "./session/state";
import { press } from "./session/tools";

const apple = /Mac|iPhone|iPad/.test(navigator.userAgent);
const MOD = apple ? "⌘" : "Ctrl";
export const ALT = apple ? "⌥" : "Alt";

interface Shortcut {
  keys: string;
  does: string;
  matches(event: KeyboardEvent): boolean;
  run(event: KeyboardEvent): void;
  /** Text fields have their own use for the key, so it counts only while there is no text to edit. */
  editsText?: boolean;
}

const withMod = (event: KeyboardEvent, key: string) =>
  (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase() === key;

// By position, because Option turns a letter into another character. AltGr, which types, also sets ctrlKey.
const withAlt = (event: KeyboardEvent, code: string) => event.altKey && !event.ctrlKey && event.code === code;

const inReplay = (event: KeyboardEvent, key: string) =>
  replayTime.value !== null && event.shiftKey && event.key === key;

export const SHORTCUTS = {
  search: {
    keys: `${MOD}+K`,
    does: "Search for a symbol",
    matches: (event) => withMod(event, "k"),
    run: () => openDialog({ name: "search", purpose: "load" }),
  },
  undo: {
    keys: `${MOD}+Z`,
    does: "Undo",
    matches: (event) => withMod(event, "z") && !event.shiftKey,
    run: () => press("undo"),
    editsText: true,
  },
  redo: {
    keys: `${MOD}+Shift+Z`,
    does: "Redo",
    matches: (event) => (withMod(event, "z") && event.shiftKey) || withMod(event, "y"),
    run: () => press("redo"),
    editsText: true,
  },
  remove: {
    keys: "Delete",
    does: "Delete the selected drawing",
    // One Backspace too many in the command line must not go on to erase a drawing.
    matches: ({ key, repeat, target }) =>
      !repeat && (key === "Delete" || (key === "Backspace" && target !== commandInput.current)),
    run: () => chartHandle.current?.deleteSelected(),
    editsText: true,
  },
  cancel: {
    keys: "Esc",
    does: "Stop a reply or a scan, or drop the drawing tool",
    matches: (event) => event.key === "Escape",
    run() {
      if (progress.value || transcript.running) stop();
      chartHandle.current?.cancel();
      picking.value = false;
    },
  },
  indicators: {
    keys: `${ALT}+I`,
    does: "Indicators",
    matches: (event) => withAlt(event, "KeyI"),
    run: () => openDialog({ name: "indicators" }),
  },
  formula: {
    keys: `${ALT}+P`,
    does: "Plot or compute a formula",
    matches: (event) => withAlt(event, "KeyP"),
    run: () => openDialog({ name: "formula" }),
  },
  scan: {
    keys: `${ALT}+C`,
    does: "Scan a list",
    matches: (event) => withAlt(event, "KeyC"),
    run: () => openDialog({ name: "scan" }),
  },
  alert: {
    keys: `${ALT}+A`,
    does: "New alert",
    matches: (event) => withAlt(event, "KeyA"),
    run: () => openDialog({ name: "alert" }),
  },
  notes: {
    keys: `${ALT}+N`,
    does: "Notes",
    matches: (event) => withAlt(event, "KeyN"),
    run: () => openDialog({ name: "notes" }),
  },
  step: {
    keys: `${ALT}+↑ ↓`,
    does: "Step through a scan or the list",
    matches: (event) => withAlt(event, "ArrowUp") || withAlt(event, "ArrowDown"),
    run: (event) => step(event.code === "ArrowUp" ? "previous" : "next"),
  },
  chart: {
    keys: `${ALT}+1…4`,
    does: "Choose among several charts",
    matches: (event) => {
      const charts = chart.value?.charts ?? [];
      return charts.length > 1 && charts.some((_, index) => withAlt(event, `Digit${index + 1}`));
    },
    run: (event) => selectChart(Number(event.code.at(-1))),
  },
  replay: {
    keys: `${ALT}+G`,
    does: "Replay from a past bar",
    matches: (event) => withAlt(event, "KeyG"),
    run: () => openDialog({ name: "replay" }),
  },
  stepReplay: {
    keys: "Shift+← →",
    does: "Step a replay back or forward",
    matches: (event) => inReplay(event, "ArrowLeft") || inReplay(event, "ArrowRight"),
    run: (event) => stepReplay(event.key === "ArrowLeft" ? -1 : 1, event.repeat),
    editsText: true,
  },
  play: {
    keys: "Shift+↓",
    does: "Play or pause a replay",
    matches: (event) => inReplay(event, "ArrowDown") && !event.repeat,
    run: playOrPause,
    editsText: true,
  },
  help: {
    keys: "?",
    does: "Help",
    matches: (event) => event.key === "?",
    run: () => openDialog({ name: "help" }),
    editsText: true,
  },
} satisfies Record<string, Shortcut>;

export function listenForKeys(): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || dialog.value) return;
    const target = event.target as Element;
    const input = commandInput.current;
    if (target !== input && target.closest("input, textarea, select, [popover]")) return;
    const editing = target === input && input.value !== "";
    const shortcut = Object.values<Shortcut>(SHORTCUTS).find(({ matches }) => matches(event));
    if (shortcut && !(editing && shortcut.editsText)) {
      event.preventDefault();
      shortcut.run(event);
    } else if (typesCharacter(event) || withMod(event, "v")) {
      // The focus moves before the key takes effect, so the character lands there by itself.
      input?.focus();
    }
  });
}

/** Space is left out: it presses a focused button, and is held to talk. */
function typesCharacter(event: KeyboardEvent): boolean {
  const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  return event.key.length === 1 && event.key !== " " && !chord;
}
