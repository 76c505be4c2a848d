import { counted } from "../../format";
import { Icon } from "../../Icon";
import type { Controller } from "../controller";

/** They are no stops for the Tab key: the notes' own shortcut lists them all. */
export function NotePins({ chart, onOpen }: { chart: Controller; onOpen(ids: string[]): void }) {
  const texts = new Map(chart.notes.value.map(({ id, text }) => [id, text]));
  return (
    <>
      {chart.notePins.value.map(({ x, y, ids }) => (
        <button
          key={ids[0]}
          type="button"
          class="note-pin"
          style={{ left: `${x}px`, top: `${y}px` }}
          tabIndex={-1}
          aria-label={`Open ${counted(ids.length, "note")}`}
          title={texts.get(ids.at(-1) as string)}
          onClick={() => onOpen(ids)}
        >
          {ids.length > 1 ? ids.length : <Icon name="note" size={14} />}
        </button>
      ))}
    </>
  );
}
