import { signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Problem, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { openDialog } from "../panels";
import { shownInterval } from "../session/state";
import { change } from "../session/tools";
import { type Checked, type FoundBars, MAX_FORMULA_NAME, type ToolOutcome } from "../wire";
import { FormulaField } from "./FormulaField";
import { FoundDates } from "./FoundDates";
import { refreshVocabulary, useVocabulary } from "./language";

/** Both outlast the dialog, so that it can be opened again for the next date. */
const formula = signal("");
const answer = signal<{ asked: string; text: string; found: FoundBars | null } | null>(null);

/** Write a formula, then plot it, compute it, find its bars, name it, or take it to a scan or an alert. */
export function FormulaDialog({ start }: { start?: string }) {
  useMemo(() => {
    formula.value = start ?? formula.peek();
  }, [start]);
  const attempt = useAttempt();
  const checked = useSignal<Checked | null>(null);
  const asked = formula.value.trim();
  const unusable = !asked || !!checked.value?.problem;
  const isNumber = checked.value?.is_condition === false;
  const shown = answer.value?.asked === asked ? answer.value : null;

  function tell({ text }: ToolOutcome, found: FoundBars | null = null) {
    answer.value = { asked, text, found };
  }

  async function plot() {
    await change("plot_formula", { formula: asked });
    attempt.close();
  }

  async function findBars() {
    const outcome = await change("find_bars", { formula: asked });
    tell(outcome, outcome.result as FoundBars);
  }

  async function define(name: string, meaning?: string) {
    tell(await change("define_formula", { name, formula: meaning }));
    await refreshVocabulary();
  }

  const action = (label: string, run: () => unknown, needsCondition = false) => (
    <button
      type="button"
      class="button outlined"
      disabled={unusable || (needsCondition && isNumber)}
      title={needsCondition && isNumber && !unusable ? "This needs a condition" : undefined}
      onClick={() => attempt.run(async () => run())}
    >
      {label}
    </button>
  );

  return (
    <Dialog title="Formula">
      <div class="dialog-body">
        <form class="formula-form" onSubmit={attempt.onSubmit(plot)}>
          <FormulaField
            label="A number, or a condition"
            value={formula}
            autofocus
            onChecked={(outcome) => {
              checked.value = outcome;
              attempt.problem.value = null;
            }}
          />
          <div class="actions">
            {action("Value", async () => tell(await change("get_value", { formula: asked })))}
            {action("Find bars", findBars, true)}
            {action("Scan", () =>
              openDialog({
                name: "scan",
                start: isNumber ? { condition: "", sort: asked } : { condition: asked },
              }),
            )}
            {action(
              "Alert",
              () => openDialog({ name: "alert", start: { formula: asked, interval: shownInterval.value } }),
              true,
            )}
            <button type="submit" class="button primary" disabled={unusable}>
              Plot
            </button>
          </div>
        </form>
        <Problem text={attempt.problem.value} />
        <div class="formula-answer" role="status">
          {shown && <p>{shown.text}</p>}
        </div>
        {shown?.found && <FoundDates found={shown.found} onChoose={attempt.close} />}
        <OwnNames
          canSave={!unusable}
          save={(name) => attempt.run(() => define(name, asked))}
          forget={(name) => attempt.run(() => define(name))}
        />
      </div>
    </Dialog>
  );
}

interface NamesProps {
  canSave: boolean;
  save(name: string): Promise<void>;
  forget(name: string): void;
}

function OwnNames({ canSave, save, forget }: NamesProps) {
  const own = useVocabulary().filter(({ kind }) => kind === "own");
  const name = useSignal("");

  function onSubmit(event: Event) {
    event.preventDefault();
    void save(name.value);
  }

  return (
    <section class="own-names" aria-label="Your names">
      <h3 class="caption">Your names</h3>
      <form onSubmit={onSubmit}>
        <input
          class="input spacer"
          aria-label="Name"
          placeholder="Such as my pullback"
          required
          maxLength={MAX_FORMULA_NAME}
          autocomplete="off"
          autocapitalize="off"
          value={name.value}
          onInput={(event) => {
            name.value = event.currentTarget.value;
          }}
        />
        <button type="submit" class="button outlined" disabled={!canSave}>
          Name it
        </button>
      </form>
      <ul class="card">
        {own.map(({ name: key, about }) => {
          const spaced = key.replaceAll("_", " ");
          const edit = () => {
            formula.value = about;
            name.value = spaced;
          };
          return (
            <li key={key} class="row">
              <button type="button" class="row-main" title={about} onClick={edit}>
                <strong>{spaced}</strong>
                <code class="clipped muted">{about}</code>
              </button>
              <IconButton icon="trash" label={`Forget ${spaced}`} small onClick={() => forget(spaced)} />
            </li>
          );
        })}
      </ul>
    </section>
  );
}
