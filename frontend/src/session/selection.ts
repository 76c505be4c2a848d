/** "It" means the selected drawing only until a sentence adds or changes something else. */

import { effect, untracked } from "@preact/signals";
import { chartHandle, newestReply, tabView } from "./state";

/** These give "it" nothing new to mean. */
const LEAVES_SELECTION = /^(LOAD|TIMEFRAME|INTERVAL|RANGE|STYLE|SCALE|LAYOUT|CHART|UNDO|REDO)\b/;

export function dropStaleSelections(): void {
  effect(() => {
    const commands = newestReply.value?.chart_commands ?? [];
    untracked(() => {
      const { selected } = tabView();
      const own = ["MOVE", "LABEL", "EXPLAIN"].map((verb) => `${verb}:${selected}`);
      if (commands.some((command) => !own.includes(command) && !LEAVES_SELECTION.test(command)))
        chartHandle.current?.deselect();
    });
  });
}
