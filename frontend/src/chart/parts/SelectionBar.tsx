import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../../controls/IconButton";
import { REPEATS } from "../../controls/presses";
import { dayOfIso } from "../../format";
import { MAX_LABEL } from "../../wire";
import type { Scene } from "../canvas/scene";
import type { Controller } from "../controller";
import { fullText } from "../data/prices";
import { recordOf } from "../drawing/figures";
import { type Drawing, KINDS, NEW_TEXT, pricesOf } from "../drawing/kinds";
import { rulerText } from "../drawing/shapes";
import type { Sketch } from "../drawing/sketch";

/** What can be done with the selected drawing, or a hint for the tool in hand. */
export function SelectionBar({ chart }: { chart: Controller }) {
  const { sketch } = chart;
  const [scene, drawing, pen] = [chart.scene.value, sketch.selected.value, sketch.pen.value];
  if (!scene) return null;
  if (pen) {
    const { name, steps } = KINDS[pen];
    return (
      <p class="chart-hint" role="status">
        {name}: choose {steps[sketch.chosen.value.length]}
      </p>
    );
  }
  if (!drawing) return null;

  const { id, type } = drawing;
  const evidence = "evidence" in drawing ? drawing.evidence : null;
  const alert = scene.chart.alerts.find((other) => other.drawing === id);
  const [noun, verb] =
    type === "zone" || type === "channel" ? [type, "reaches an edge of"] : ["line", "crosses"];
  const alertName = alert ? `Remove the alert on this ${noun}` : `Alert when price ${verb} this ${noun}`;
  return (
    <div class="chart-selection" role="toolbar" aria-label="Selected drawing">
      <span class="selection-name">{KINDS[type].name}</span>
      <span class="selection-facts number muted">
        {factsOf(drawing, scene)}
        {evidence && ` · ${recordOf(evidence)}`}
      </span>
      <LabelField key={`${id} ${drawing.label}`} drawing={drawing} sketch={sketch} />
      {type !== "plan" && KINDS[type].lines && (
        <IconButton
          icon="bell"
          label={alertName}
          aria-pressed={alert !== undefined}
          onClick={() =>
            alert ? chart.call("delete_alert", { id: alert.id }) : chart.call("create_alert", { drawing: id })
          }
        />
      )}
      <IconButton
        icon="trash"
        label="Delete this drawing"
        shortcut="Del"
        onClick={() => chart.deleteSelected()}
      />
      <IconButton icon="layers" label="Next drawing" onClick={() => sketch.selectNext()} {...REPEATS} />
      <IconButton icon="close" label="Deselect" shortcut="Esc" onClick={() => chart.cancel()} />
    </div>
  );
}

function factsOf(drawing: Drawing, scene: Scene): string {
  if (drawing.type === "ruler") return rulerText(drawing, scene);
  if (drawing.type === "vertical") return drawing.day ? dayOfIso(drawing.day) : "";
  const prices = pricesOf(drawing).map((price) => fullText(price, scene.series.quote.decimals));
  return drawing.type === "plan" ? prices.join(" / ") : prices.slice(0, 2).join(" → ");
}

/** Saves once, when it loses the focus. A click on another drawing removes it first, so that counts too. */
function LabelField({ drawing, sketch }: { drawing: Drawing; sketch: Sketch }) {
  const typed = useRef<string | null>(null);
  const save = useRef(() => {});
  save.current = () => {
    const text = typed.current;
    typed.current = null;
    if (text !== null) void sketch.relabel(drawing.id, text);
  };
  useEffect(() => () => save.current(), []);
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (drawing.type !== "text" || drawing.label !== NEW_TEXT) return;
    field.current?.focus();
    field.current?.select();
  }, []);
  return (
    <input
      ref={field}
      class="input"
      aria-label="Label"
      placeholder="Add a label"
      maxLength={MAX_LABEL}
      defaultValue={drawing.label ?? ""}
      onInput={(event) => {
        typed.current = event.currentTarget.value;
      }}
      onBlur={() => save.current()}
      onKeyDown={(event) => {
        if (event.key === "Escape") {
          typed.current = null;
          event.currentTarget.value = drawing.label ?? "";
          event.stopPropagation();
        }
        if (event.key === "Escape" || (event.key === "Enter" && !event.isComposing))
          event.currentTarget.blur();
      }}
    />
  );
}
