import "./topbar.css";
import { useSignalEffect } from "@preact/signals";
import { IconButton } from "../controls/IconButton";
import { Menu, type MenuItem } from "../controls/Menu";
import { saveBars, savePicture } from "../files/export";
import * as format from "../format";
import { Icon } from "../Icon";
import { SHORTCUTS } from "../keys";
import logo from "../logo.svg";
import { now } from "../now";
import { openDialog, panelOpen, phone } from "../panels";
import { signOut } from "../session/signOut";
import { about, chart, health, quote, replayTime } from "../session/state";
import { press } from "../session/tools";
import { switchTheme, theme } from "../theme";
import type { Quote } from "../wire";
import { describeFeed, describeReplay } from "./feedStatus";
import { RealPrices } from "./RealPrices";

const FILE_ITEMS: MenuItem[] = [
  { label: "Import a price file…", icon: "upload", run: () => openDialog({ name: "files", dropped: [] }) },
  { label: "Save chart as PNG", icon: "image", run: savePicture },
  { label: "Save bars as CSV", icon: "download", run: saveBars },
];

export function Header() {
  useSignalEffect(() => {
    document.title = pageTitle(chart.value?.symbol, quote.value);
  });
  const symbol = chart.value?.symbol;
  const watched = !!symbol && !!chart.value?.watchlist.includes(symbol);
  return (
    <header class="header">
      <h1>
        <img src={logo} alt="" width={22} height={22} />
        <span>chartspeak</span>
      </h1>
      <button
        type="button"
        class="symbol-button"
        aria-label={`Search for a symbol. Showing ${symbol ?? "none"}`}
        title={`Search for a symbol (${SHORTCUTS.search.keys})`}
        onClick={SHORTCUTS.search.run}
      >
        <Icon name="search" size={16} />
        <strong class="clipped">{symbol}</strong>
      </button>
      <IconButton
        icon="star"
        label="On the watchlist"
        aria-pressed={watched}
        disabled={!symbol}
        onClick={() => press("watch_symbol", { symbol, on: !watched })}
      />
      <QuoteLine />
      <PageButtons />
    </header>
  );
}

function QuoteLine() {
  const shown = quote.value;
  if (!shown) return <div class="quote" />;
  const { price, previous_close, change_percent, decimals } = shown;
  const feed =
    replayTime.value === null
      ? describeFeed(shown, health.value !== "offline", now.value)
      : describeReplay(shown);
  const offered = shown.source === "demo" && about.value?.real_prices_on_offer;
  return (
    <div class="quote">
      <span class="quote-name clipped" title={shown.name}>
        {shown.name !== shown.symbol && shown.name}
      </span>
      <span class="quote-figures number">
        <strong>{format.price(price, decimals)}</strong>
        <span class="quote-currency muted">{shown.currency}</span>
        {previous_close !== null && change_percent !== null && (
          <span class={format.tone(change_percent)}>
            {format.signed(price - previous_close, decimals)} ({format.percent(change_percent)})
            {shown.dated && ` on ${format.dayOfIso(shown.dated)}`}
          </span>
        )}
      </span>
      <span class="feed" title={feed.meaning}>
        <span class={`feed-status ${feed.status}`}>{feed.label}</span>
        {offered ? <RealPrices /> : <span class="feed-detail clipped muted">{feed.detail}</span>}
      </span>
    </div>
  );
}

function PageButtons() {
  const other = theme.value === "dark" ? "Light theme" : "Dark theme";
  const themeIcon = theme.value === "dark" ? "sun" : "moon";
  if (phone.value) {
    const items: MenuItem[] = [
      ...FILE_ITEMS,
      { label: other, icon: themeIcon, run: switchTheme },
      { label: "Help", icon: "help", run: SHORTCUTS.help.run },
    ];
    if (about.value?.signed_in) items.push({ label: "Sign out", icon: "signout", run: signOut });
    return (
      <div class="page-buttons">
        <Menu label="More" items={items}>
          <Icon name="menu" />
        </Menu>
      </div>
    );
  }
  return (
    <div class="page-buttons">
      <Menu label="Files" items={FILE_ITEMS}>
        Files <Icon name="chevron" size={14} />
      </Menu>
      <IconButton icon={themeIcon} label={other} onClick={switchTheme} />
      <IconButton icon="help" label="Help" shortcut={SHORTCUTS.help.keys} onClick={SHORTCUTS.help.run} />
      {about.value?.signed_in && <IconButton icon="signout" label="Sign out" onClick={signOut} />}
      <IconButton
        icon="panel"
        label={panelOpen.value ? "Hide the side panel" : "Show the side panel"}
        onClick={() => {
          panelOpen.value = !panelOpen.value;
        }}
      />
    </div>
  );
}

function pageTitle(symbol: string | undefined, shown: Quote | null): string {
  const words = [
    symbol,
    shown && format.price(shown.price, shown.decimals),
    shown?.change_percent != null && format.percent(shown.change_percent),
    shown?.source === "demo" && "(simulated)",
    replayTime.value !== null && "(replay)",
  ];
  return symbol ? `${words.filter(Boolean).join(" ")} · chartspeak` : "chartspeak";
}
