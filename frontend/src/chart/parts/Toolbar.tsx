import { useEffect } from "preact/hooks";
import { IconButton } from "../../controls/IconButton";
import { REPEATS } from "../../controls/presses";
import type { Controller } from "../controller";
import { NAMES, PENS, type Pen } from "../drawing/kinds";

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
      <IconButton
        icon="cursor"
        label="Select and pan"
        shortcut="Esc"
        aria-pressed={!held}
        onClick={() => sketch.choose(null)}
      />
      {PENS.map(([pen, key]) => (
        <IconButton
          key={pen}
          icon={pen}
          label={NAMES[pen]}
          shortcut={`Alt+${key}`}
          aria-pressed={held === pen}
          onClick={() => toggle(pen)}
        />
      ))}
      <hr />
      <IconButton
        icon="magnet"
        label="Snap to highs and lows"
        shortcut="hold Ctrl to reverse"
        aria-pressed={sketch.magnet.value}
        onClick={() => {
          sketch.magnet.value = !sketch.magnet.value;
        }}
      />
      <IconButton
        icon="layers"
        label="Select the next drawing"
        disabled={!sketch.any.value}
        onClick={() => sketch.selectNext()}
        {...REPEATS}
      />
      <IconButton
        icon="trash"
        label="Remove all drawings"
        disabled={!sketch.any.value}
        onClick={() => chart.call("clear_chart", { what: "drawings" })}
      />
    </div>
  );
}
