/** The controls that make one of several charts the active one. */

import { Icon } from "../../Icon";
import type { Chart } from "../../wire";

interface CornerProps {
  number: number;
  active: boolean;
  onSelect(chart: number): void;
  onClose(chart: number): void;
}

interface TabsProps {
  charts: readonly Chart[];
  active: number;
  onSelect(chart: number): void;
}

/** In the corner that the two axes leave empty. */
export function ChartCorner({ number, active, onSelect, onClose }: CornerProps) {
  return (
    <div class="chart-corner number">
      <button
        type="button"
        aria-label={`Chart ${number}`}
        title={`Make this the active chart (Alt+${number})`}
        aria-pressed={active}
        onClick={() => onSelect(number)}
      >
        {number}
      </button>
      <button
        type="button"
        aria-label={`Close chart ${number}`}
        title="Close this chart"
        data-leaves-active
        onClick={() => onClose(number)}
      >
        <Icon name="close" size={12} />
      </button>
    </div>
  );
}

/** For a screen that shows one at a time. */
export function ChartTabs({ charts, active, onSelect }: TabsProps) {
  return (
    <fieldset class="chart-tabs" aria-label="Charts">
      {charts.map(({ symbol, interval, timeframe }, index) => (
        <button
          key={index}
          type="button"
          class="clipped"
          aria-pressed={index + 1 === active}
          onClick={() => onSelect(index + 1)}
        >
          <span class="muted number">{index + 1}</span> {symbol}{" "}
          <span class="muted">{interval === "auto" ? timeframe : interval}</span>
        </button>
      ))}
    </fieldset>
  );
}
