/** The notes that the charts pin. A state frame carries only their version, so they are fetched apart. */

import { refreshed } from "../session/refresh";
import { chart, frame, replayTime } from "../session/state";
import { read } from "../session/tools";
import type { FoundNotes } from "../wire";

const MOST_PINNED = 200;
const EVERY_MS = 3_600_000;

const symbols = () => [...new Set(chart.value?.charts.map(({ symbol }) => symbol))];

/** It changes whenever the server would list other notes. It is empty while there have never been any. */
export function notesVersion(): string {
  const version = chart.value?.notes_version;
  return version ? `${frame.value?.epoch} ${version} ${replayTime.value}` : "";
}

export const pinnedNotes = refreshed(
  () => notesVersion() && `${notesVersion()} ${symbols()}`,
  async () => {
    const lists = symbols().map((symbol) => read<FoundNotes>("list_notes", { symbol, limit: MOST_PINNED }));
    return (await Promise.all(lists)).flatMap(({ notes }) => notes);
  },
  () => EVERY_MS,
);
