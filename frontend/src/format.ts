/** Numbers and times as the page shows them. Figures use one spelling, that of the server's replies. */

export const DAY_S = 86_400;
export const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
export const NO_VALUE = "–";

const MINUS = "−";
const fixedFormats = new Map<number, Intl.NumberFormat>();
const compactFormat = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 2 });

/** 1,234.50 */
export function price(value: number, decimals: number): string {
  let format = fixedFormats.get(decimals);
  if (!format) {
    format = new Intl.NumberFormat("en-US", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
      signDisplay: "negative",
    });
    fixedFormats.set(decimals, format);
  }
  return format.format(value).replace("-", MINUS);
}

/** A price whose symbol's decimals are not at hand: 280.00, 1.15949, 0.00001234. */
export function exact(value: number): string {
  const digits = value.toLocaleString("en-US", { maximumSignificantDigits: 6 });
  return price(value, Math.max(2, digits.split(".")[1]?.length ?? 0));
}

/** +1.20, −0.35, and 0.00 for whatever rounds to nothing. */
export function signed(value: number, decimals: number): string {
  const text = price(value, decimals);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

/** +2.10% */
export function percent(value: number): string {
  return `${signed(value, 2)}%`;
}

/** 48.21M */
export function compact(value: number): string {
  return compactFormat.format(value).replace("-", MINUS);
}

/** 5,000 */
export function count(value: number): string {
  return price(value, 0);
}

/** 1 symbol, 88 symbols */
export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Long · 100 shares. Parts that are missing are left out. */
export function dotted(...parts: (string | false | 0 | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The CSS class that colours a change. */
export function tone(change: number | null): "up" | "down" | "muted" {
  if (!change) return "muted";
  return change > 0 ? "up" : "down";
}

/** Mar 5, 2026. A daily bar's time is midnight UTC of its date, so leave `timeZone` out for one. */
export function day(time: number, timeZone = "UTC"): string {
  return new Date(time * 1000).toLocaleDateString("en-US", { dateStyle: "medium", timeZone });
}

/** Mar 5, 2026, from 2026-03-05. */
export function dayOfIso(date: string): string {
  return day(Date.parse(date) / 1000);
}

/** 2026-03-05, by UTC. */
export function isoDay(time: number): string {
  return new Date(time * 1000).toISOString().slice(0, 10);
}

/** 14:05 today, otherwise Mar 5, 14:05, by the reader's clock. */
export function moment(time: number, now: number): string {
  const date = new Date(time * 1000);
  const today = date.toDateString() === new Date(now * 1000).toDateString();
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  return date.toLocaleString("en-US", today ? clock : { month: "short", day: "numeric", ...clock });
}

/** just now, 5 min ago, 3 h ago, 12 days ago */
export function age(time: number, now: number): string {
  const minutes = Math.floor((now - time) / 60);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h ago` : `${Math.floor(hours / 24)} days ago`;
}
