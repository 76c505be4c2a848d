import { useMemo } from "preact/hooks";
import { post } from "../api";
import { tone } from "../format";
import { useFetched } from "../session/fetched";
import { sessionId } from "../session/id";
import { MAX_SPARKLINES, type Screen, type SparklinesRequest } from "../wire";

const [WIDTH, HEIGHT] = [56, 22];
/** Rows that only scroll past are not asked for. */
const PAUSE_MS = 100;

/** The closes of each symbol that has been in view. */
export function useSparklines(screen: Screen, inView: readonly string[]): ReadonlyMap<string, number[]> {
  const held = useMemo(() => new Map<string, number[]>(), [screen]);
  const symbols = inView.filter((symbol) => !held.has(symbol)).slice(0, MAX_SPARKLINES);
  useFetched(
    symbols.length > 0 ? `${screen.interval} ${symbols}` : null,
    async (abort) => {
      const request: SparklinesRequest = { symbols, interval: screen.interval };
      const found = await post<Record<string, number[]>>(
        `/api/sparklines?session=${sessionId}`,
        request,
        abort,
      );
      for (const symbol of symbols) held.set(symbol, found[symbol] ?? []);
    },
    PAUSE_MS,
  );
  return held;
}

export function Sparkline({ closes = [] }: { closes?: readonly number[] }) {
  return useMemo(() => {
    if (closes.length < 2) return null;
    const [low, high] = [Math.min(...closes), Math.max(...closes)];
    const points = closes.map((close, n) => {
      const share = high > low ? (high - close) / (high - low) : 0.5;
      return `${((n * WIDTH) / (closes.length - 1)).toFixed(1)},${(1 + share * (HEIGHT - 2)).toFixed(1)}`;
    });
    const change = (closes.at(-1) as number) - (closes[0] as number);
    return (
      <svg class={`sparkline ${tone(change)}`} width={WIDTH} height={HEIGHT} aria-hidden="true">
        <polyline points={points.join(" ")} />
      </svg>
    );
  }, [closes]);
}
