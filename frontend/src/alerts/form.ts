/** The fields of the alert dialog, and the call that they make. */

import { type Signal, signal } from "@preact/signals";
import { changesIn } from "../controls/changes";
import { capitalized } from "../format";
import { chart, quote, shownInterval, shownSeries, tabView } from "../session/state";
import type { AlertRow } from "../wire";
import { arm } from "./alerts";
import { PRICE, ruleOf, type Subject, subjectsOn } from "./subjects";

/** In the choice of what to watch, the symbol. Any other value is a list's name. */
export const THE_SYMBOL = "";

/** A formula to start from, or a whole alert to change. */
export type AlertStart = Partial<AlertRow>;

/** It keeps the chart as it found it. Another tab may move on meanwhile, and must not change what is armed. */
export class AlertForm {
  readonly symbol: string;
  readonly subjects: Subject[];
  readonly usualInterval: string;
  readonly byFormula: Signal<boolean>;
  readonly thresholds: Record<"Price" | "Value", Signal<string>>;
  readonly fields;

  constructor(readonly start: AlertStart) {
    const { level } = start;
    const [shown, last] = [chart.peek(), quote.peek()];
    this.symbol = start.symbol ?? shown?.symbol ?? "";
    this.usualInterval = start.interval ?? shownInterval.peek() ?? "1d";
    this.subjects = shown ? subjectsOn(shown, shownSeries.peek()?.plots ?? {}) : [PRICE];
    if (level) {
      const threshold = level.price === null ? undefined : "Price";
      this.subjects = [{ id: "own", label: capitalized(start.rule ?? ""), threshold, level: {} }];
    }
    this.byFormula = signal(!!start.formula && !level);
    const price = level ? String(level.price) : (last?.price.toFixed(last.decimals) ?? "");
    this.thresholds = { Price: signal(price), Value: signal("") };
    const { selected } = tabView();
    this.fields = {
      subject: signal((this.subjects.find(({ id }) => id === selected) ?? (this.subjects[0] as Subject)).id),
      direction: signal<string>(level?.direction ?? ""),
      formula: signal(start.formula ?? ""),
      list: signal(start.list ?? THE_SYMBOL),
      trigger: signal<string>(start.trigger ?? "touch"),
      interval: signal(this.usualInterval),
      repeat: signal(start.repeat ? "repeat" : ""),
      expires: signal(start.expires ?? ""),
    };
  }

  get subject(): Subject {
    return this.subjects.find(({ id }) => id === this.fields.subject.value) ?? PRICE;
  }

  /** The list that it watches, if it does. */
  get list(): string | null {
    return (this.byFormula.value && this.fields.list.value) || null;
  }

  /** Saving one that has fired or expired arms it again, even with nothing changed. */
  get needsRearming(): boolean {
    const { status, paused } = this.start;
    return status === "fired" || status === "expired" || Object.keys(paused ?? {}).length > 0;
  }

  get rule(): { formula?: string } {
    if (this.byFormula.value) return { formula: this.fields.formula.value.trim() };
    const { subject } = this;
    const threshold = Number(subject.threshold && this.thresholds[subject.threshold].value);
    return ruleOf(subject, threshold, this.fields.direction.value, chart.value?.symbol === this.symbol);
  }

  async save(): Promise<void> {
    const { trigger, interval, repeat, expires } = this.fields;
    const now: Record<string, unknown> = {
      ...this.rule,
      ...(this.list ? { list: this.list } : { symbol: this.symbol }),
      trigger: trigger.value,
      interval: interval.value,
      repeat: repeat.value !== "",
    };
    const { id, level, formula, ...row } = this.start;
    if (!id) return arm("create_alert", { ...now, expires: expires.value || undefined });
    const rule = level
      ? { price: level.price ?? undefined, direction: level.direction ?? undefined }
      : { formula };
    const changed = changesIn<typeof now>(
      { ...now, expires: expires.value || "never" },
      { ...row, ...rule, expires: row.expires ?? "never" },
    );
    if (this.needsRearming || Object.keys(changed).length > 0) await arm("change_alert", { id, ...changed });
  }
}
