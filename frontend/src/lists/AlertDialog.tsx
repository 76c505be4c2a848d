import { useSignal } from "@preact/signals";
import { titleOf } from "../chart";
import { FormEnd, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { ChoiceField, TextField } from "../controls/fields";
import { inform } from "../controls/Toasts";
import { exact } from "../format";
import { closeDialog, reveal } from "../layout";
import { chart, quote, tabView } from "../session/state";
import { change } from "../session/tools";
import { OVERLAYS, type ShownChart } from "../wire";
import { askToNotify } from "./alerts";

const DIRECTIONS = [
  ["", "Crossing"],
  ["above", "Crossing up"],
  ["below", "Crossing down"],
] as const;
const TRIGGERS = [
  ["touch", "As soon as it touches"],
  ["close", "When a bar closes there"],
] as const;

interface Subject {
  id: string;
  label: string;
  /** What the number that goes with it is called, if one does. */
  threshold?: "Price" | "Value";
  rule: Record<string, unknown>;
}

const PRICE: Subject = { id: "price", label: "Price reaches a level", threshold: "Price", rule: {} };

export function AlertDialog() {
  const symbol = chart.value?.symbol;
  const subjects = chart.value ? subjectsOn(chart.value) : [PRICE];
  const chosen = useSignal(subjects.find(({ id }) => id === tabView().selected)?.id ?? PRICE.id);
  const thresholds = {
    Price: useSignal(quote.peek()?.price.toFixed(quote.peek()?.decimals) ?? ""),
    Value: useSignal(""),
  };
  const direction = useSignal("");
  const trigger = useSignal("touch");
  const attempt = useAttempt();
  const { threshold, rule } = subjects.find(({ id }) => id === chosen.value) ?? PRICE;

  function create(event: Event) {
    event.preventDefault();
    attempt.run(async () => {
      const { text } = await change("create_alert", {
        ...rule,
        symbol,
        price: threshold && Number(thresholds[threshold].value),
        direction: direction.value || undefined,
        trigger: trigger.value,
      });
      inform(text);
      closeDialog();
      reveal("alerts");
      askToNotify();
    });
  }

  return (
    <Dialog title={`New alert on ${symbol}`} size="narrow">
      <form class="dialog-body" onSubmit={create}>
        <ChoiceField label="When" value={chosen} options={subjects.map(({ id, label }) => [id, label])} />
        {threshold && <TextField label={threshold} value={thresholds[threshold]} step="any" autofocus />}
        <ChoiceField label="Direction" value={direction} options={DIRECTIONS} />
        <ChoiceField label="Fire" value={trigger} options={TRIGGERS} />
        <FormEnd attempt={attempt} submit="Create alert" />
      </form>
    </Dialog>
  );
}

/** A price, and whatever on the chart a price can cross or that can cross a value. */
function subjectsOn({ indicators, drawings }: ShownChart): Subject[] {
  const onIndicators = indicators.map((line): Subject => {
    const { id, indicator, period, interval } = line;
    const rule = { indicator, period, interval };
    return OVERLAYS.includes(indicator)
      ? { id, rule, label: `Price crosses ${titleOf(line)}` }
      : { id, rule, label: `${titleOf(line)} reaches a value`, threshold: "Value" };
  });
  const onDrawings = drawings.flatMap((drawing): Subject[] => {
    if (drawing.type === "fibonacci" || drawing.type === "plan") return [];
    const prices = "price" in drawing ? [drawing.price] : drawing.points.map(({ price }) => price);
    const label = `Price crosses ${drawing.label ?? drawing.type} ${prices.map(exact).join(" → ")}`;
    return [{ id: drawing.id, label, rule: { drawing: drawing.id } }];
  });
  return [PRICE, ...onIndicators, ...onDrawings];
}
