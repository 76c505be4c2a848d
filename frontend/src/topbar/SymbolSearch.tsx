import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { get } from "../api";
import { Problem, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { Option } from "../controls/Option";
import { SearchBox } from "../controls/SearchBox";
import { counted } from "../format";
import { Icon } from "../Icon";
import { addSymbols, UnknownSymbols } from "../lists/adding";
import { listTitle } from "../lists/names";
import { looksLikeList, symbolsIn } from "../lists/symbols";
import type { SearchPurpose } from "../panels";
import { useFetched } from "../session/fetched";
import { chart } from "../session/state";
import { change } from "../session/tools";
import { FIRST_LIST, type Listing, MAX_SYMBOL_TEXT, type Watched } from "../wire";

const PAUSE_MS = 80;

export function SymbolSearch({ purpose }: { purpose: SearchPurpose }) {
  const list = useRef(chart.value?.list_in_use ?? FIRST_LIST).current;
  const text = useSignal("");
  // A spare Enter on the empty box must not add whatever is suggested first.
  const resting = purpose === "watch" ? -1 : 0;
  const place = useSignal(resting);
  const added = useSignal<Watched | null>(null);
  const attempt = useAttempt();
  const query = text.value.trim();
  const adding = purpose === "watch";
  const surelyMany = adding && looksLikeList(query);
  const found = useFetched(
    query.length > MAX_SYMBOL_TEXT ? null : query,
    (abort) => get<Listing[]>(`/api/symbols?q=${encodeURIComponent(query)}`, abort),
    PAUSE_MS,
  );
  const listings = surelyMany && !found.current ? [] : (found.answer ?? []);
  const nothing = found.current && !found.problem && query !== "" && listings.length === 0;
  const many = surelyMany || (adding && nothing) ? symbolsIn(query) : [];
  const lead = many.length > 1 ? 1 : 0;
  const members = { load: [], compare: chart.value?.compare, watch: chart.value?.watchlist }[purpose] ?? [];

  function add(work: () => Promise<Watched>) {
    const typed = text.value;
    attempt.run(async () => {
      added.value = await work();
      // A list is built several symbols at a time, so the dialog stays.
      if (text.value !== typed) return;
      text.value = "";
      place.value = resting;
    });
  }

  function choose(symbol: string) {
    if (adding) return add(async () => (await change("watch_symbol", { symbol, list })).result as Watched);
    attempt.run(async () => {
      if (purpose === "load") await change("load_chart", { symbol });
      else await change("compare_symbol", { symbol, on: !members.includes(symbol) });
      attempt.close();
    });
  }

  const addMany = () => !attempt.busy.value && add(() => addSymbols(list, many));

  function onEnter() {
    if (lead && place.value === 0) return addMany();
    // Enter may come before the list. The server then resolves the words as typed.
    const symbol = (found.current && listings[place.value - lead]?.symbol) || query;
    if (symbol) choose(symbol);
  }

  /** A field of one line would lose the line breaks, which a CSV file's columns need. */
  function onPaste(event: ClipboardEvent) {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (!adding || !/[\n\t]|###/.test(pasted.trim())) return;
    event.preventDefault();
    const input = event.target as HTMLInputElement;
    input.setRangeText(
      symbolsIn(pasted).join(", "),
      input.selectionStart ?? 0,
      input.selectionEnd ?? 0,
      "end",
    );
    input.dispatchEvent(new Event("input"));
  }

  return (
    <Dialog
      title={{ load: "Symbol search", compare: "Compare with", watch: `Add to ${listTitle(list)}` }[purpose]}
    >
      <SearchBox
        label="Symbol or name"
        placeholder={
          adding ? "A symbol or name, or paste many" : "Symbol or name, such as NVDA, gold or EUR/USD"
        }
        text={text}
        list="listings"
        count={lead + listings.length}
        place={place}
        busy={attempt.busy.value}
        onInput={() => {
          attempt.problem.value = null;
          added.value = null;
          if (!text.value) place.value = resting;
        }}
        onEnter={onEnter}
        onPaste={onPaste}
      />
      <Problem text={attempt.problem.value ?? (lead ? null : found.problem)} />
      <UnknownSymbols added={added.value} />
      <div id="listings" class="listings" role="listbox" aria-label="Symbols">
        {lead > 0 && (
          <Option id="listings-0" active={place.value === 0} choose={addMany}>
            <Icon name="plus" size={16} />
            <b>Add {counted(many.length, "symbol")}</b>
            <span class="clipped spacer muted">{many.slice(0, 20).join(", ")}</span>
          </Option>
        )}
        {listings.map(({ symbol, name, kind }, index) => (
          <Option
            key={symbol}
            id={`listings-${lead + index}`}
            active={lead + index === place.value}
            choose={() => choose(symbol)}
          >
            <strong class="clipped">{symbol}</strong>
            <span class="clipped spacer">{name}</span>
            {members.includes(symbol) && <Icon name="check" size={16} />}
            <span class="caption">{kind}</span>
          </Option>
        ))}
        {nothing && !lead && <p class="empty">Nothing by that name. Press Enter to try it as a symbol.</p>}
      </div>
      {adding && (
        <p class="search-outcome clipped muted" role="status">
          {added.value?.unknown.length === 0 && added.value.text}
        </p>
      )}
    </Dialog>
  );
}
