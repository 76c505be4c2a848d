import { useEffect } from "preact/hooks";
import { Problem } from "../controls/attempt";
import { IconButton } from "../controls/IconButton";
import { ROW_PX, useLongList } from "../controls/longList";
import { dayOfIso, percent, price, tone } from "../format";
import { openDialog } from "../panels";
import { chart, quote } from "../session/state";
import { press } from "../session/tools";
import type { Quote, ShownChart } from "../wire";
import { ListBar } from "./ListBar";
import { quoteRows, quotes } from "./quotes";

export function addToWatchlist(): void {
  openDialog({ name: "search", purpose: "watch" });
}

export function Watchlist() {
  const shown = chart.value;
  if (!shown) return null;
  return (
    <>
      <ListBar shown={shown} />
      <Problem text={quotes.problem.value} />
      {shown.watchlist.length > 0 ? (
        <Rows key={shown.list_in_use} shown={shown} />
      ) : (
        <div class="empty">
          <p>Keep the symbols you follow here, and get a morning brief on them.</p>
          <button type="button" class="button outlined" onClick={addToWatchlist}>
            Add a symbol
          </button>
        </div>
      )}
    </>
  );
}

function Rows({ shown: { watchlist, symbol: onChart, list_in_use: list } }: { shown: ShownChart }) {
  const rows = useLongList(watchlist.length, ROW_PX);
  useEffect(() => void rows.reveal(watchlist.indexOf(onChart)), [onChart]);
  return (
    <div class="list" {...rows.scroller}>
      <ul {...rows.body}>
        {rows.indexes.map((index) => {
          const symbol = watchlist[index] as string;
          const row = quoteRows.value.get(symbol);
          // The symbol on the chart ticks with the header, so that the two never disagree.
          const latest = (symbol === onChart && quote.value) || row?.quote;
          return (
            <li
              key={symbol}
              class="row quiet"
              aria-posinset={index + 1}
              aria-setsize={watchlist.length}
              {...rows.row(index)}
            >
              <button
                type="button"
                class="row-main watched"
                tabIndex={rows.tabIndex(index)}
                aria-current={symbol === onChart}
                onClick={() => press("load_chart", { symbol })}
              >
                <strong>{symbol}</strong>
                {latest ? (
                  <QuoteCells quote={latest} />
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
                tabIndex={rows.tabIndex(index)}
                onClick={() => press("watch_symbol", { symbol, list, on: false })}
              />
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function QuoteCells({
  quote: { symbol, name, price: last, decimals, change_percent, status, dated },
}: {
  quote: Quote;
}) {
  return (
    <>
      <span class="clipped spacer muted">{name !== symbol && name}</span>
      {status === "stale" && <span class="feed-status stale">Stale</span>}
      {dated && status !== "stale" && <span class="feed-status">{dayOfIso(dated)}</span>}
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
