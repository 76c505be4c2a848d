import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { get, messageOf } from "../api";
import { Problem, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { Option } from "../controls/Option";
import { Icon } from "../Icon";
import { closeDialog, type SearchPurpose } from "../layout";
import { chart } from "../session/state";
import { change } from "../session/tools";
import type { Listing } from "../wire";

const PAUSE_MS = 80;

const PURPOSES = {
  load: { title: "Symbol search", tool: "load_chart" },
  compare: { title: "Compare with", tool: "compare_symbol" },
  watch: { title: "Add to the watchlist", tool: "watch_symbol" },
} satisfies Record<SearchPurpose, unknown>;

export function SymbolSearch({ purpose }: { purpose: SearchPurpose }) {
  const { title, tool } = PURPOSES[purpose];
  const text = useSignal("");
  const place = useSignal(0);
  const attempt = useAttempt();
  const query = text.value.trim();
  const found = useListings(query);
  const current = found.query === query;
  const members = { load: [], compare: chart.value?.compare, watch: chart.value?.watchlist }[purpose] ?? [];

  function choose(symbol: string) {
    const typed = text.value;
    attempt.run(async () => {
      await change(tool, members.includes(symbol) ? { symbol, on: false } : { symbol });
      // A watchlist is built several symbols at a time.
      if (purpose !== "watch") closeDialog();
      else if (text.value === typed) text.value = "";
    });
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.listings.length > 0) {
      event.preventDefault();
      place.value = (place.value + step + found.listings.length) % found.listings.length;
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      // Fast fingers outrun the list. The server then resolves the words as typed.
      const symbol = (current && found.listings[place.value]?.symbol) || query;
      if (symbol) choose(symbol);
      // Whatever is typed next, even before the answer, starts a new search.
      (event.target as HTMLInputElement).select();
    }
  }

  return (
    <Dialog title={title}>
      <label class="search-box">
        {attempt.busy.value ? <span class="spinner" /> : <Icon name="search" />}
        <input
          autofocus
          role="combobox"
          aria-label="Symbol or name"
          aria-expanded="true"
          aria-controls="listings"
          aria-activedescendant={`listing-${place.value}`}
          placeholder="Symbol or name, such as NVDA, gold or EUR/USD"
          autocomplete="off"
          spellcheck={false}
          value={text.value}
          onKeyDown={onKeyDown}
          onInput={(event) => {
            text.value = event.currentTarget.value;
            place.value = 0;
            attempt.problem.value = null;
          }}
        />
      </label>
      <Problem text={attempt.problem.value ?? found.problem} />
      <div id="listings" class="listings" role="listbox" aria-label="Symbols">
        <Rows listings={found.listings} place={place.value} members={members} choose={choose} />
        {current && query && found.listings.length === 0 && (
          <p class="empty">Nothing by that name. Press Enter to try it as a symbol.</p>
        )}
      </div>
    </Dialog>
  );
}

interface RowsProps {
  listings: readonly Listing[];
  place: number;
  /** The symbols already compared or watched. Choosing one takes it off again. */
  members: readonly string[];
  choose(symbol: string): void;
}

function Rows({ listings, place, members, choose }: RowsProps) {
  return listings.map(({ symbol, name, kind }, index) => (
    <Option key={symbol} id={`listing-${index}`} active={index === place} choose={() => choose(symbol)}>
      <strong class="clipped">{symbol}</strong>
      <span class="clipped spacer">{name}</span>
      {members.includes(symbol) && <Icon name="check" size={16} />}
      <span class="caption">{kind}</span>
    </Option>
  ));
}

interface Found {
  query: string | null;
  listings: Listing[];
  problem: string | null;
}

function useListings(query: string): Found {
  const found = useSignal<Found>({ query: null, listings: [], problem: null });
  useEffect(() => {
    const outdated = new AbortController();
    const timer = setTimeout(async () => {
      try {
        const listings = await get<Listing[]>(`/api/symbols?q=${encodeURIComponent(query)}`, outdated.signal);
        found.value = { query, listings, problem: null };
      } catch (error) {
        if (!outdated.signal.aborted) found.value = { query: null, listings: [], problem: messageOf(error) };
      }
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [query, found]);
  return found.value;
}
