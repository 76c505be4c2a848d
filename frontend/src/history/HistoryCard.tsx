/** Chooses the card for an answer about history. */

import { openDialog } from "../panels";
import type { Backtest, Performance, Returns, Study, ToolCall } from "../wire";
import { BacktestCard } from "./BacktestCard";
import { PerformanceCard } from "./PerformanceCard";
import { ReturnsCard } from "./ReturnsCard";
import { StudyCard } from "./StudyCard";

/** A turn that an earlier release kept lacks the fields that are tested here, and has no card. */
export function HistoryCard({ call, large = false }: { call: ToolCall; large?: boolean }) {
  const enlarge = large ? undefined : () => openDialog({ name: "history", call });
  const has = (field: string) => field in (call.result as object);
  switch (call.name) {
    case "get_performance":
      return has("curves") ? <PerformanceCard result={call.result as Performance} enlarge={enlarge} /> : null;
    case "get_returns":
      return has("count") ? <ReturnsCard result={call.result as Returns} enlarge={enlarge} /> : null;
    case "study_event":
      return has("timezone") ? <StudyCard result={call.result as Study} enlarge={enlarge} /> : null;
    case "backtest":
      return has("timezone") ? <BacktestCard result={call.result as Backtest} enlarge={enlarge} /> : null;
    default:
      return null;
  }
}
