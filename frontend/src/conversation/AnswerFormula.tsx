/** The formula that an answer ran, and what one click can make of it. */

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { arm } from "../alerts/alerts";
import { warnOf } from "../controls/Toasts";
import { check } from "../formulas/language";
import { Icon, type IconName } from "../Icon";
import { openDialog } from "../panels";
import { runScan } from "../scans/scan";
import { useFetched } from "../session/fetched";
import { chart, shownInterval } from "../session/state";
import { change } from "../session/tools";

/** The fields that any tool's result may have. */
export interface FormulaResult {
  formula: string;
  symbol?: string | null;
  list?: string | null;
  interval?: string;
}

interface Action {
  label: string;
  icon: IconName;
  /** The tools that have done this already. */
  doneBy?: string[];
  conditionsOnly?: boolean;
  run(result: FormulaResult, isCondition: boolean): unknown;
}

const ACTIONS: Action[] = [
  {
    label: "Plot",
    icon: "indicator",
    doneBy: ["plot_formula"],
    run({ formula, interval }) {
      const onOtherBars = interval && interval !== shownInterval.value;
      return change("plot_formula", { formula: onOtherBars ? `on("${interval}", ${formula})` : formula });
    },
  },
  {
    label: "Alert",
    icon: "bell",
    doneBy: ["create_alert", "change_alert"],
    conditionsOnly: true,
    run: ({ formula, symbol, list, interval }) =>
      arm("create_alert", { formula, interval, ...(list ? { list } : { symbol }) }),
  },
  {
    label: "Scan",
    icon: "scan",
    run({ formula, list, interval }, isCondition) {
      const asked = { ...(isCondition ? { condition: formula } : { sort: formula }), interval };
      if (list || chart.value?.watchlist.length) return runScan({ ...asked, list: list ?? undefined });
      openDialog({ name: "scan", start: asked });
    },
  },
];

export function AnswerFormula({ tool, result }: { tool: string; result: FormulaResult }) {
  const { formula } = result;
  const { element, seen } = useSeen();
  const { answer } = useFetched(seen ? formula : null, (abort) => check({ formula }, abort));
  const running = useSignal<Action | null>(null);

  async function run(action: Action) {
    if (running.value === action) return;
    running.value = action;
    try {
      await action.run(result, (answer ?? (await check({ formula }))).is_condition);
    } catch (error) {
      warnOf(error);
    }
    running.value = null;
  }

  return (
    <div ref={element} class="card answer-formula">
      <button
        type="button"
        title="Edit this formula"
        onClick={() => openDialog({ name: "formula", start: formula })}
      >
        <code>{formula}</code>
      </button>
      <div>
        {ACTIONS.filter(
          ({ doneBy, conditionsOnly }) =>
            !doneBy?.includes(tool) && (!conditionsOnly || answer?.is_condition),
        ).map((action) => (
          <button
            key={action.label}
            type="button"
            class="button"
            aria-busy={running.value === action}
            onClick={() => run(action)}
          >
            <Icon name={action.icon} size={14} /> {action.label}
          </button>
        ))}
      </div>
    </div>
  );
}

/** A long conversation has many formulas, and only those that come into view are asked about. */
function useSeen() {
  const element = useRef<HTMLDivElement>(null);
  const seen = useSignal(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      seen.value ||= entries.some(({ isIntersecting }) => isIntersecting);
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [seen]);
  return { element, seen: seen.value };
}
