import { Problem } from "../controls/attempt";
import { IconButton } from "../controls/IconButton";
import { percent, price, tone } from "../format";
import { openDialog } from "../layout";
import { chart, quote } from "../session/state";
import { press } from "../session/tools";
import type { Quote } from "../wire";
import { quotes } from "./quotes";

export function addToWatchlist(): void {
  openDialog({ name: "search", purpose: "watch" });
}

export function Watchlist() {
  const shown = chart.value;
  if (!shown) return null;
  if (shown.watchlist.length === 0) {
    return (
      <div class="empty">
        <p>Keep the symbols you follow here, and get a morning brief on them.</p>
        <button type="button" class="button outlined" onClick={addToWatchlist}>
          Add a symbol
        </button>
      </div>
    );
  }
  const rows = new Map(quotes.rows.value.map((row) => [row.symbol, row]));
  return (
    <>
      <Problem text={quotes.problem.value} />
      <ul>
        {shown.watchlist.map((symbol) => {
          const row = rows.get(symbol);
          const current = symbol === shown.symbol;
          // The symbol on the chart ticks with the header, so that the two never disagree.
          const latest = (current && quote.value) || row?.quote;
          return (
            <li key={symbol} class="row quiet">
              <button
                type="button"
                class="row-main watched"
                aria-current={current}
                onClick={() => press("load_chart", { symbol })}
              >
                <strong>{symbol}</strong>
                {latest ? (
                  <Figures quote={latest} />
                ) : (
                  <span class="clipped muted" title={row?.problem ?? undefined}>
                    {row?.problem}
                  </span>
                )}
              </button>
              <IconButton
                icon="close"
                label={`Remove ${symbol} from the watchlist`}
                small
                onClick={() => press("watch_symbol", { symbol, on: false })}
              />
            </li>
          );
        })}
      </ul>
    </>
  );
}

function Figures({
  quote: { symbol, name, price: last, decimals, change_percent, status },
}: {
  quote: Quote;
}) {
  return (
    <>
      <span class="clipped spacer muted">{name !== symbol && name}</span>
      {status === "stale" && <span class="feed-status stale">Stale</span>}
      {/* Beside an imported symbol, the header no longer says that the rest are made up. */}
      {status === "simulated" && !chart.value?.simulated && (
        <span class="feed-status simulated">Simulated</span>
      )}
      <span class="number">{price(last, decimals)}</span>
      <span class={`change number ${tone(change_percent)}`}>
        {change_percent !== null && percent(change_percent)}
      </span>
    </>
  );
}
