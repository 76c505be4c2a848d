import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { isIntraday } from "../chart/data/clock";
import { Problem } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { inform } from "../controls/Toasts";
import { Icon } from "../Icon";
import { closeDialog } from "../panels";
import { chart, revision } from "../session/state";
import { press } from "../session/tools";
import { type Imported, MAX_FILE_MB } from "../wire";
import { ImportForm } from "./ImportForm";
import { barCount, ImportList } from "./ImportList";

/** Imports the files that are dropped or picked, one after another, and lists those imported before. */
export function FilesDialog({ dropped }: { dropped: readonly File[] }) {
  const waiting = useSignal<readonly File[]>([]);
  const done = useSignal<readonly Imported[]>([]);
  useLayoutEffect(() => {
    waiting.value = [...waiting.peek(), ...dropped];
  }, [dropped, waiting]);
  const [file] = waiting.value;

  function next() {
    waiting.value = waiting.value.filter((other) => other !== file);
  }

  function finish(imported: Imported) {
    done.value = [...done.value, imported];
    revision.value++;
    show(imported);
    next();
    // Warnings keep the dialog open, so that they are read.
    if (waiting.value.length === 0 && done.value.every(({ warnings }) => warnings.length === 0)) {
      inform(done.value.map(summary).join(" "));
      closeDialog();
    }
  }

  return (
    <Dialog title="Price files">
      <div class="dialog-body">
        {done.value.map((imported, index) => (
          <div key={index} class="imported" role="status">
            <p>
              <Icon name="check" size={16} /> {summary(imported)}
            </p>
            {imported.warnings.map((warning) => (
              <Problem key={warning} text={warning} />
            ))}
          </div>
        ))}
        {file ? (
          <ImportForm key={file} file={file} onImported={finish} onSkip={next} />
        ) : (
          <Picker
            onPick={(files) => {
              waiting.value = files;
            }}
          />
        )}
        <ImportList />
      </div>
    </Dialog>
  );
}

/** In the file's own bars. On `auto`, a daily file needs no change of interval. */
function show({ symbol, interval }: Imported): void {
  const asked = chart.value?.interval;
  const suits = asked === interval || (asked === "auto" && !isIntraday(interval));
  press("load_chart", { symbol });
  if (!suits) press("set_chart_interval", { interval });
}

function summary(imported: Imported): string {
  return `Imported ${imported.symbol}: ${barCount(imported)}.`;
}

function Picker({ onPick }: { onPick(files: File[]): void }) {
  return (
    <label class="picker">
      <Icon name="upload" size={26} />
      <strong>Choose a price file, or drop one anywhere</strong>
      <span class="muted">
        Bars as text or a workbook, up to {MAX_FILE_MB} MB: an export from TradingView, Yahoo, MetaTrader,
        Binance, Nasdaq and the like.
      </span>
      <input
        type="file"
        class="visually-hidden"
        multiple
        autofocus
        onChange={(event) => onPick([...(event.currentTarget.files ?? [])])}
      />
    </label>
  );
}
