import "./indicators.css";
import { titleOf } from "../chart";
import { Problem, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { Icon } from "../Icon";
import { openDialog } from "../layout";
import { chart } from "../session/state";
import { change } from "../session/tools";
import { entries } from "../topbar/choices";
import { type Indicator, OVERLAYS } from "../wire";
import { CATALOGUE, type IndicatorName, usual } from "./catalogue";

const GROUPS = [
  ["Over the price", true],
  ["In a pane", false],
] as const;

export function IndicatorsDialog() {
  const attempt = useAttempt();
  const onChart = chart.value?.indicators ?? [];

  function add(indicator: IndicatorName) {
    const wanted = usual(indicator);
    // A second line of a kind must differ from the first, so it starts with its settings.
    if (onChart.some((line) => titleOf(line) === titleOf(wanted))) configure(wanted);
    else attempt.run(() => change("add_chart_indicator", { indicator }));
  }

  function remove({ id, indicator }: Indicator) {
    attempt.run(() => change("remove_chart_indicator", { indicator, id }));
  }

  return (
    <Dialog title="Indicators" size="wide">
      <Problem text={attempt.problem.value} />
      <div class="indicator-menu">
        <div>
          {GROUPS.map(([heading, overlay]) => (
            <section key={heading}>
              <h3 class="caption">{heading}</h3>
              {entries(CATALOGUE)
                .filter(([name]) => OVERLAYS.includes(name) === overlay)
                .map(([name, { short, long }]) => (
                  <div key={name} class="row quiet">
                    <button
                      type="button"
                      class="row-main"
                      aria-label={`Add ${short}`}
                      autofocus={name === "SMA"}
                      onClick={() => add(name)}
                    >
                      <strong>{short}</strong>
                      <span class="clipped spacer muted">{long}</span>
                      {onChart.some(({ indicator }) => indicator === name) && <Icon name="check" size={15} />}
                    </button>
                    <IconButton
                      icon="settings"
                      label={`Add ${short} with other settings`}
                      small
                      onClick={() => configure(usual(name))}
                    />
                  </div>
                ))}
            </section>
          ))}
        </div>
        <OnChart lines={onChart} remove={remove} />
      </div>
    </Dialog>
  );
}

function OnChart({ lines, remove }: { lines: readonly Indicator[]; remove(line: Indicator): void }) {
  return (
    <section class="on-chart" aria-label="On the chart">
      <h3 class="caption">On the chart</h3>
      {lines.length === 0 && <p class="muted">None yet. Click one to add it.</p>}
      {lines.map((line) => (
        <div key={line.id} class="row">
          <button type="button" class="row-main" title="Settings" onClick={() => configure(line)}>
            <span class="spacer">{titleOf(line)}</span>
            <Icon name="settings" size={15} />
          </button>
          <IconButton icon="trash" label={`Remove ${titleOf(line)}`} small onClick={() => remove(line)} />
        </div>
      ))}
    </section>
  );
}

function configure(subject: Indicator): void {
  openDialog({ name: "indicator", subject });
}
