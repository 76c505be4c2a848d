import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../Icon";
import type { Highlight } from "../../wire";
import { PRICE_PANE } from "../canvas/indicators";
import type { Controller } from "../controller";
import { type ReadoutRow, readout } from "../readout";
import { UnpinnedAlerts } from "./Alerts";
import "./legend.css";

interface Props {
  chart: Controller;
  onEditIndicator(id: string): void;
}

export function Legend({ chart, onEditIndicator, onClearMarks }: Props & { onClearMarks(): void }) {
  const [folded, setFolded] = useState(false);
  const top = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = top.current as HTMLDivElement;
    const observer = new ResizeObserver(() => {
      if (!element.offsetHeight) return;
      // The width wavers with the figures under the crosshair, and captions should not follow every change.
      const corner = { x: Math.ceil((element.offsetWidth + 16) / 80) * 80, y: element.offsetHeight + 8 };
      const { x, y } = chart.legendCorner.value;
      if (corner.x > x || corner.y !== y) chart.legendCorner.value = corner;
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [chart]);

  const scene = chart.scene.value;
  const rows = scene ? readout(scene, chart.bar.value) : [];
  const [bar, ...overlays] = rows.filter((row) => row.pane === PRICE_PANE);
  const line = (row: ReadoutRow) => (
    <LegendRow key={row.key} row={row} chart={chart} onEditIndicator={onEditIndicator} />
  );
  const time = scene?.series.time[chart.bar.value];
  return (
    <div class="chart-legend number" style={{ width: `${chart.plotWidth.value}px` }}>
      <div class="legend-pane legend-top" ref={top}>
        {bar && line(bar)}
        {scene && time !== undefined && (
          <time
            class={chart.endsEarly.value ? "legend-date" : "visually-hidden"}
            dateTime={new Date(time * 1000).toISOString()}
          >
            {scene.clock.full(time)}
          </time>
        )}
        {!folded && overlays.map(line)}
        {!folded && <UnpinnedAlerts chart={chart} />}
        {scene?.chart.highlight && <HighlightChip highlight={scene.chart.highlight} clear={onClearMarks} />}
        {(overlays.length > 2 || (folded && overlays.length > 0)) && (
          <button
            type="button"
            class="legend-fold"
            aria-label={folded ? "Show the legend" : "Fold the legend"}
            aria-expanded={!folded}
            onClick={() => setFolded(!folded)}
          >
            <Icon name="chevron" size={14} />
            {folded && overlays.length}
          </button>
        )}
      </div>
      {chart.panes.value.slice(1).map(({ id, top: y }) => (
        <div key={id} class="legend-pane" style={{ top: `${y}px` }}>
          {rows.filter((row) => row.pane === id).map(line)}
        </div>
      ))}
    </div>
  );
}

function HighlightChip({ highlight: { title }, clear }: { highlight: Highlight; clear(): void }) {
  return (
    <div class="highlight-chip" title={title}>
      <Icon name="mark" size={12} />
      <span class="clipped">{title}</span>
      <button type="button" aria-label="Clear the marks" title="Clear the marks" onClick={clear}>
        <Icon name="close" size={12} />
      </button>
    </div>
  );
}

function LegendRow({ row, chart, onEditIndicator }: Props & { row: ReadoutRow }) {
  const { title, readings, indicator, remove } = row;
  return (
    <div class="legend-row" data-row={row.key}>
      {/* A finger cannot hover, so a tap on the title focuses the row and that shows its controls. */}
      <span class="legend-title clipped" title={title} tabIndex={remove && -1}>
        {title}
      </span>
      {readings.map(({ name, hint, text, color }) => (
        <span key={hint ?? name} class="legend-reading" title={hint} style={{ color }}>
          {name && <span class="muted">{name} </span>}
          {text}
        </span>
      ))}
      {remove && (
        <span class="legend-controls">
          {indicator && (
            <button
              type="button"
              aria-label={`Change ${title}`}
              title="Settings"
              onClick={() => onEditIndicator(indicator)}
            >
              <Icon name="settings" size={14} />
            </button>
          )}
          <button
            type="button"
            aria-label={`Remove ${title}`}
            title="Remove"
            onClick={() => chart.call(...remove)}
          >
            <Icon name="close" size={14} />
          </button>
        </span>
      )}
    </div>
  );
}
