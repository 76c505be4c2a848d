import "./indicators.css";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Problem, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { Option } from "../controls/Option";
import { SearchBox } from "../controls/SearchBox";
import { Icon } from "../Icon";
import { openDialog } from "../panels";
import { chart, series } from "../session/state";
import { change } from "../session/tools";
import type { CatalogueEntry, Indicator } from "../wire";
import { fullName, plainTitle, search, withDefaults } from "./catalogue";
import { sameLine } from "./settings";
import { useCatalogue } from "./useCatalogue";

export function IndicatorsDialog() {
  const attempt = useAttempt();
  const { catalogue, problem } = useCatalogue();
  const text = useSignal("");
  const place = useSignal(0);
  /** Enter may come before the catalogue, and then waits for it. */
  const entered = useSignal<{ query: string; withSettings: boolean } | null>(null);
  const found = search(catalogue ?? [], text.value);
  const onChart = chart.value?.indicators ?? [];

  function add(entry: CatalogueEntry, withSettings: boolean) {
    const wanted = withDefaults(entry);
    // A second line of a kind must differ from the first, so it starts with its settings.
    if (withSettings || onChart.some((line) => sameLine(line, wanted))) configure(wanted);
    else attempt.run(() => change("add_chart_indicator", { indicator: entry.name }));
  }

  useEffect(() => {
    if (!catalogue || !entered.value) return;
    const { query, withSettings } = entered.value;
    const entry = search(catalogue, query)[place.value];
    entered.value = null;
    if (entry) add(entry, withSettings);
  }, [catalogue]);

  function onEnter({ shiftKey }: KeyboardEvent) {
    const entry = found[place.value];
    if (entry) add(entry, shiftKey);
    else if (!catalogue) entered.value = { query: text.value, withSettings: shiftKey };
  }

  return (
    <Dialog title="Indicators" size="wide">
      <SearchBox
        label="Search the indicators"
        placeholder="Search by name, or by what it shows"
        text={text}
        list="indicators"
        count={found.length}
        place={place}
        busy={!catalogue && !problem}
        onInput={() => {
          attempt.problem.value = null;
        }}
        onEnter={onEnter}
      />
      <Problem text={attempt.problem.value ?? problem} />
      <div class="indicator-menu">
        <div id="indicators" class="catalogue" role="listbox" aria-label="Indicators" tabIndex={-1}>
          {found.map((entry, index) => (
            <div key={entry.name} class="row quiet" role="none">
              <Option
                id={`indicators-${index}`}
                active={index === place.value}
                choose={() => add(entry, false)}
              >
                <Entry entry={entry} name={fullName(entry, catalogue ?? [])} />
                {onChart.some(({ indicator }) => indicator === entry.name) && <Icon name="check" size={15} />}
              </Option>
              <IconButton
                icon="settings"
                label={`Add ${entry.title} with other settings`}
                shortcut="Shift+Enter"
                small
                // A list box may hold only options. Shift+Enter does the same.
                aria-hidden
                tabIndex={-1}
                onClick={() => add(entry, true)}
              />
            </div>
          ))}
          {catalogue && found.length === 0 && (
            <p class="empty">No indicator by that name. A formula may do it.</p>
          )}
        </div>
        <OnChart
          lines={onChart}
          remove={({ id }) => attempt.run(() => change("remove_chart_indicator", { id }))}
        />
      </div>
    </Dialog>
  );
}

function Entry({ entry: { title, about, pane }, name }: { entry: CatalogueEntry; name: string }) {
  const saysTitle = name.toLowerCase().startsWith(title.toLowerCase());
  return (
    <span class="entry">
      <strong>{saysTitle ? name : title}</strong>
      <span class="clipped">{!saysTitle && name}</span>
      <span class="entry-pane">{pane === "price" ? "On the price" : "Own pane"}</span>
      <small>{about}</small>
    </span>
  );
}

function OnChart({ lines, remove }: { lines: readonly Indicator[]; remove(line: Indicator): void }) {
  return (
    <section class="on-chart" aria-label="On the chart">
      <h3 class="caption">On the chart</h3>
      {lines.length === 0 && <p class="muted">None yet. Choose one to add it.</p>}
      {lines.map((line) => {
        const title = series.value?.plots[line.id]?.title ?? plainTitle(line);
        return (
          <div key={line.id} class="row">
            <button type="button" class="row-main" title="Settings" onClick={() => configure(line)}>
              <span class="clipped spacer">{title}</span>
              <Icon name="settings" size={15} />
            </button>
            <IconButton icon="trash" label={`Remove ${title}`} small onClick={() => remove(line)} />
          </div>
        );
      })}
      <button type="button" class="button outlined" onClick={() => openDialog({ name: "formula" })}>
        <Icon name="formula" size={16} /> Plot a formula
      </button>
    </section>
  );
}

function configure(subject: Indicator): void {
  openDialog({ name: "indicator", subject });
}
