/** The chart library's settings. */

import {
  type ChartOptionsImpl,
  CrosshairMode,
  type DeepPartial,
  type PriceScaleMargins,
  PriceScaleMode,
} from "lightweight-charts";
import { PRICE_PANE } from "./indicators";
import { faded, type Palette } from "./palette";
import type { Scene } from "./scene";

/** Narrower than this, the legend spans the whole pane. */
const NARROW = 600;

export const VOLUME_MARGINS = { top: 0.84, bottom: 0 };
export const INDICATOR_AXIS = {
  mode: PriceScaleMode.Normal,
  autoScale: true,
  scaleMargins: { top: 0.2, bottom: 0.08 },
};

export const OPTIONS: DeepPartial<ChartOptionsImpl<number>> = {
  autoSize: true,
  hoveredSeriesOnTop: false,
  // Its logo needs a style tag, which the page's policy forbids. The footer carries the attribution instead.
  layout: { attributionLogo: false, fontSize: 11 },
  crosshair: { mode: CrosshairMode.Normal },
  rightPriceScale: { entireTextOnly: true, minimumWidth: 56, tickMarkDensity: 3.2 },
  timeScale: {
    minBarSpacing: 0.01,
    // Bars narrower than a pixel are merged before they are painted.
    enableConflation: true,
    maxBarSpacing: 80,
    lockVisibleTimeRangeOnResize: true,
    tickMarkMaxCharacterLength: 6,
  },
};

export function themed(palette: Palette): DeepPartial<ChartOptionsImpl<number>> {
  const hair = { color: palette.faint, labelBackgroundColor: palette["border-strong"] };
  return {
    layout: {
      background: { color: palette.bg },
      textColor: palette.muted,
      fontFamily: palette.font,
      panes: { separatorColor: palette["border-strong"], separatorHoverColor: faded(palette.faint, 0.2) },
    },
    grid: { vertLines: { color: palette.grid }, horzLines: { color: palette.grid } },
    crosshair: { vertLine: hair, horzLine: hair },
    rightPriceScale: { borderColor: palette.border },
    timeScale: { borderColor: palette.border },
  };
}

/** The bars keep clear of the volume below, and on a narrow chart of each row of the legend above. */
export function priceMargins(
  { chart, indicators, comparing }: Scene,
  { clientWidth: width, clientHeight: height }: HTMLElement,
): PriceScaleMargins {
  const overlays = indicators.filter(({ pane }) => pane === PRICE_PANE);
  const rows = overlays.length + (chart.highlight ? 1 : 0) + (comparing ? chart.compare.length + 1 : 0);
  // A plan's target is often the highest line, and its label must not be under the legend.
  const planned = chart.drawings.some(({ type }) => type === "plan");
  const least = planned ? Math.min(0.4, (90 + 30 * rows) / height) : 0;
  return { top: width < NARROW ? Math.max(least, Math.min(0.3, 0.14 + 0.045 * rows)) : 0.12, bottom: 0.14 };
}
