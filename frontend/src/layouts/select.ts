import { chart, frame } from "../session/state";
import { changeOrWarn } from "../session/tools";

/** The last choice, until the state that holds it has arrived. */
let chosen = { number: 0, epoch: "", seq: 0 };

/** Makes a chart the active one. Clicks that follow wait their turn, and so act on it. */
export function selectChart(number: number): void {
  const { epoch = "", seq = 0 } = frame.value ?? {};
  const underWay = chosen.epoch === epoch && chosen.seq > seq;
  if (number === (underWay ? chosen.number : chart.value?.active)) return;
  const choice = { number, epoch, seq: Infinity };
  chosen = choice;
  changeOrWarn("select_chart", { number })
    .catch(() => ({ seq: 0 }))
    .then((outcome) => {
      choice.seq = outcome.seq;
    });
}
