/** The theme's colours, for the canvas, and which line gets which. */

import { sameLine } from "../../indicators/settings";
import { type Indicator, type Series, type ShownChart, THEME_COLORS } from "../../wire";

const TOKENS = [
  ...["bg", "grid", "border", "border-strong", "text", "muted", "faint", "accent", "up", "down", "warn"],
  ...THEME_COLORS,
  "font",
] as const;

export type Token = (typeof TOKENS)[number];
export type Palette = Record<Token, string>;

const OVERLAY_COLORS: Token[] = ["orange", "purple", "yellow", "pink", "teal", "blue", "green", "gray"];
const COMPARISON_COLORS: Token[] = ["orange", "purple", "teal", "pink", "yellow", "green", "gray", "blue"];

export function readPalette(element: Element): Palette {
  const style = getComputedStyle(element);
  return Object.fromEntries(
    TOKENS.map((token) => [token, style.getPropertyValue(`--${token}`).trim()]),
  ) as Palette;
}

export function faded(color: string, opacity: number): string {
  return `rgba(${channels(color).join()},${opacity})`;
}

/** As `faded` would look on `ground`, but opaque. */
export function tinted(color: string, ground: string, strength: number): string {
  const over = channels(color);
  return `rgb(${channels(ground)
    .map((under, n) => Math.round(under + ((over[n] as number) - under) * strength))
    .join()})`;
}

function channels(color: string): number[] {
  // The minifier writes #ffffff as #fff.
  const full = color.length === 4 ? color.replace(/\w/g, "$&$&") : color;
  return [1, 3, 5].map((start) => Number.parseInt(full.slice(start, start + 2), 16));
}

/** By indicator id and by compared symbol. Lines over the bars differ for as long as colours last. */
export function lineColors({ indicators, compare, charts }: ShownChart, { plots }: Series, palette: Palette) {
  const isOverlay = ({ id }: Indicator) => plots[id]?.pane === "price";
  const colors = new Map<string, string>();
  const taken = new Set(indicators.filter(isOverlay).map((indicator) => indicator.color));
  const take = (choices: Token[], start: number) => {
    const inTurn = choices.map((_, n) => choices[(start + n) % choices.length] as Token);
    const token = inTurn.find((choice) => !taken.has(choice)) ?? (inTurn[0] as Token);
    taken.add(token);
    return palette[token];
  };
  for (const indicator of indicators) {
    const { id, color } = indicator;
    const usual = plots[id]?.color;
    // Counting from an id keeps an average's colour when another is removed, and the same on every chart.
    const first =
      charts.flatMap((chart) => chart.indicators).find((each) => sameLine(each, indicator)) ?? indicator;
    const start = usual ? Math.max(0, OVERLAY_COLORS.indexOf(usual as Token)) : Number(first.id.slice(1)) - 1;
    if (color) colors.set(id, colorNamed(color, palette));
    else
      colors.set(
        id,
        isOverlay(indicator) ? take(OVERLAY_COLORS, start) : colorNamed(usual ?? "blue", palette),
      );
  }
  for (const symbol of compare) colors.set(symbol, take(COMPARISON_COLORS, 0));
  return colors;
}

/** CSS colours for a picture of several symbols. Those that are on the chart have the colours that they have there. */
export function symbolColors(symbols: string[], chart: ShownChart | null, series: Series | null): string[] {
  const palette = Object.fromEntries(TOKENS.map((token) => [token, `var(--${token})`])) as Palette;
  const onChart =
    chart?.compare.length && series
      ? lineColors(chart, series, palette).set(chart.symbol, palette.accent)
      : null;
  const held = symbols.map((symbol) => onChart?.get(symbol));
  const free = (["accent", ...COMPARISON_COLORS] as const)
    .map((token) => palette[token])
    .filter((color) => !held.includes(color));
  return held.map((color) => color ?? (free.shift() as string));
}

export function colorNamed(color: string, palette: Palette): string {
  // Either would vanish in one of the two themes.
  if (color === "white" || color === "black") return palette.text;
  return color.startsWith("#") ? color : (palette[color as Token] ?? palette.blue);
}
