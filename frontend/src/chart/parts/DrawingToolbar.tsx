import { useEffect } from "preact/hooks";
import { IconButton } from "../../controls/IconButton";
import { Menu } from "../../controls/Menu";
import { REPEATS } from "../../controls/presses";
import { Icon } from "../../Icon";
import type { Controller } from "../controller";
import { KINDS, PENS, type Pen } from "../drawing/kinds";

/** When `compact`, the shapes share one menu. */
export function DrawingToolbar({ chart, compact }: { chart: Controller; compact: boolean }) {
  const { sketch } = chart;
  const held = sketch.pen.value;
  const toggle = (pen: Pen) => sketch.choose(sketch.pen.value === pen ? null : pen);

  useEffect(() => {
    const pick = (event: KeyboardEvent) => {
      // On a Mac, Alt changes `key` to another character, so the key is known by its place.
      const pen = PENS.find((each) => event.code === `Key${KINDS[each].key}`);
      if (!pen || !event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))
        return;
      event.preventDefault();
      toggle(pen);
    };
    window.addEventListener("keydown", pick);
    return () => window.removeEventListener("keydown", pick);
  }, [sketch]);
  useArrows(chart);

  const inMenu = compact ? PENS.filter((pen) => KINDS[pen].shape) : [];
  const items = inMenu.map((pen) => ({
    label: KINDS[pen].name,
    icon: pen,
    chosen: held === pen,
    run: () => sketch.choose(pen),
  }));

  return (
    <div class="chart-tools" role="toolbar" aria-label="Drawing tools">
      <IconButton
        icon="cursor"
        label="Select and pan"
        shortcut="Esc"
        aria-pressed={!held}
        onClick={() => sketch.choose(null)}
      />
      {PENS.filter((pen) => !inMenu.includes(pen)).map((pen) => (
        <IconButton
          key={pen}
          icon={pen}
          label={KINDS[pen].name}
          shortcut={`Alt+${KINDS[pen].key}`}
          aria-pressed={held === pen}
          onClick={() => toggle(pen)}
        />
      ))}
      {compact && (
        <Menu label="More drawings" items={items}>
          <Icon name={inMenu.find((pen) => pen === held) ?? "more"} />
        </Menu>
      )}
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

/** A pen takes the arrows even from an empty command line. A selection has them only from the chart itself. */
function useArrows({ arrows, sketch }: Controller): void {
  useEffect(() => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    const down = (event: KeyboardEvent) => {
      const target = event.target as HTMLInputElement;
      if (event.altKey || event.ctrlKey || event.metaKey || target.closest("dialog, [popover]")) return;
      const isField = target.matches("input, textarea, select");
      const onChart = !isField && (target === document.body || target.closest(".chart"));
      const borrowed = sketch.pen.value && isField && !target.value;
      if (!(onChart || borrowed) || !arrows.down(event)) return;
      event.preventDefault();
      event.stopPropagation();
      if (borrowed) target.blur();
    };
    window.addEventListener("keydown", down, options);
    window.addEventListener("keyup", (event) => arrows.up(event), options);
    return () => listening.abort();
  }, [arrows]);
}
