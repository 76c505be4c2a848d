/** Where a price comes from and how far to trust it, in words. */

import { age, moment } from "../format";
import type { Quote } from "../wire";

const STATUSES = {
  live: { label: "Live", meaning: "The market is open and prices are arriving." },
  delayed: { label: "Delayed", meaning: "The market has traded since this price." },
  closed: { label: "Closed", meaning: "The market is closed. This is its last price." },
  stale: { label: "Stale", meaning: "Newer prices should exist, but none have arrived." },
  simulated: { label: "Simulated", meaning: "These prices are made up. Do not trade on them." },
  file: { label: "File", meaning: "These prices come from a file, and end where it ends." },
} satisfies Record<Quote["status"] | "delayed", unknown>;

const FEEDS = { yahoo: "Yahoo", alpaca: "Alpaca", coinbase: "Coinbase" };
const ONE_EXCHANGE = " The last 15 minutes are the IEX exchange's prices alone, with no volume.";

export function describeFeed(quote: Quote, online: boolean, now: number) {
  const arriving = quote.delayed ? "delayed" : "live";
  const status: keyof typeof STATUSES = quote.status !== "live" ? quote.status : online ? arriving : "stale";
  const meaning = STATUSES[status].meaning + (quote.one_exchange ? ONE_EXCHANGE : "");
  return { status, label: STATUSES[status].label, meaning, detail: detail(quote, now) };
}

export function describeReplay({ source }: Quote) {
  const meaning = "These are past prices, and later ones are hidden.";
  return {
    status: "replay",
    label: "Replay",
    meaning,
    detail: source === "demo" ? "Not real prices" : "Not live",
  };
}

function detail({ source, as_of, opens_at, one_exchange }: Quote, now: number): string {
  const opening = opens_at === null ? "" : moment(opens_at, now);
  switch (source) {
    case "yahoo":
    case "alpaca":
    case "coinbase":
      // The opening goes first, because a phone clips the end.
      return `${opening && `Opens ${opening} · `}${FEEDS[source]}${one_exchange ? " (IEX)" : ""} · ${age(as_of, now)}`;
    case "files":
      return `Last bar ${age(as_of, now)}`;
    case "demo":
      return `Not real prices${opening && ` · market closed · opens ${opening}`}`;
  }
}
