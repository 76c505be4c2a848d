import { useEffect } from "preact/hooks";
import { Icon } from "../../Icon";
import type { Controller } from "../controller";
import { NAMES, type Pen } from "../drawing/kinds";

/** Each with the key that, with Alt, picks it. Plain letters go to the command line. */
const PENS: [Pen, string][] = [
  ["trendline", "T"],
  ["level", "H"],
  ["support", "S"],
  ["resistance", "R"],
  ["fibonacci", "F"],
];

export function Toolbar({ chart }: { chart: Controller }) {
  const { sketch } = chart;
  const held = sketch.pen.value;
  const toggle = (pen: Pen) => sketch.choose(sketch.pen.value === pen ? null : pen);

  useEffect(() => {
    const pick = (event: KeyboardEvent) => {
      // On a Mac, Alt changes `key` to another character, so the key is known by its place.
      const [pen] = PENS.find(([, key]) => event.code === `Key${key}`) ?? [];
      if (!pen || !event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))
        return;
      event.preventDefault();
      toggle(pen);
    };
    window.addEventListener("keydown", pick);
    return () => window.removeEventListener("keydown", pick);
  }, [sketch]);

  return (
    <div class="chart-tools" role="toolbar" aria-label="Drawing tools">
      <button
        type="button"
        class="icon-button"
        aria-label="Select"
        title="Select and pan (Esc)"
        aria-pressed={!held}
        onClick={() => sketch.choose(null)}
      >
        <Icon name="cursor" />
      </button>
      {PENS.map(([pen, key]) => (
        <button
          key={pen}
          type="button"
          class="icon-button"
          aria-label={NAMES[pen]}
          title={`${NAMES[pen]} (Alt+${key})`}
          aria-pressed={held === pen}
          onClick={() => toggle(pen)}
        >
          <Icon name={pen} />
        </button>
      ))}
      <hr />
      <button
        type="button"
        class="icon-button"
        aria-label="Snap to highs and lows"
        title="Snap to highs and lows (hold Ctrl to reverse)"
        aria-pressed={sketch.magnet.value}
        onClick={() => {
          sketch.magnet.value = !sketch.magnet.value;
        }}
      >
        <Icon name="magnet" />
      </button>
      <button
        type="button"
        class="icon-button"
        aria-label="Select the next drawing"
        title="Select the next drawing"
        disabled={!sketch.any.value}
        onClick={() => sketch.selectNext()}
      >
        <Icon name="layers" />
      </button>
      <button
        type="button"
        class="icon-button"
        aria-label="Remove all drawings"
        title="Remove all drawings"
        disabled={!sketch.any.value}
        onClick={() => chart.call("clear_chart", { what: "drawings" })}
      >
        <Icon name="trash" />
      </button>
    </div>
  );
}
