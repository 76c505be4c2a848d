import { useSignal } from "@preact/signals";
import { ApiError, request } from "../api";
import { Problem, useAttempt } from "../controls/attempt";
import { ChoiceField, TextField } from "../controls/fields";
import { type Imported, MAX_FILE_MB } from "../wire";
import { guessSymbol } from "./filename";

const ZONES = [
  ["", "Not stated"],
  ...[...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])].map((zone) => [zone, zone] as const),
] as const;

const EARLIER = [
  ["", "Merge with them"],
  ["true", "Replace them"],
] as const;

interface Props {
  file: File;
  onImported(imported: Imported): void;
  onSkip(): void;
}

export function ImportForm({ file, onImported, onSkip }: Props) {
  const symbol = useSignal(guessSymbol(file.name));
  const timezone = useSignal("");
  const currency = useSignal("");
  const replace = useSignal("");
  const askingOrder = useSignal(false);
  const attempt = useAttempt();

  function send(dayFirst?: boolean) {
    askingOrder.value = false;
    attempt.run(async () => {
      try {
        onImported(
          await upload(file, symbol.value.trim(), {
            timezone: timezone.value,
            currency: currency.value.trim(),
            replace: replace.value,
            day_first: String(dayFirst ?? ""),
          }),
        );
      } catch (error) {
        askingOrder.value = error instanceof ApiError && error.ask === "day_first";
        throw error;
      }
    });
  }

  function submit(event: Event) {
    event.preventDefault();
    send();
  }

  return (
    <form class="import-form" onSubmit={submit}>
      <p class="field">
        <span>File</span>
        <strong>{file.name}</strong>
      </p>
      <TextField label="Symbol" value={symbol} autofocus />
      <ChoiceField label="Time zone" value={timezone} options={ZONES} />
      <TextField label="Currency" value={currency} optional placeholder="USD, EUR, or GBX for pence" />
      <ChoiceField label="Earlier imports" value={replace} options={EARLIER} />
      <p class="muted">For the times that it covers, the file's prices stand in for any others.</p>
      <Problem text={attempt.problem.value} />
      <div class="actions">
        <button type="button" class="button outlined" onClick={onSkip}>
          Cancel
        </button>
        {askingOrder.value ? (
          <>
            <button type="button" class="button primary" onClick={() => send(true)}>
              Day first (31/12)
            </button>
            <button type="button" class="button primary" onClick={() => send(false)}>
              Month first (12/31)
            </button>
          </>
        ) : (
          <button type="submit" class="button primary" disabled={attempt.busy.value}>
            {attempt.busy.value ? "Importing…" : "Import"}
          </button>
        )}
      </div>
    </form>
  );
}

function upload(file: File, symbol: string, options: Record<string, string>): Promise<Imported> {
  // Checked here too, because a browser reports an upload that is refused midway as a lost connection.
  if (file.size > MAX_FILE_MB * 2 ** 20) throw new Error(`A price file can be ${MAX_FILE_MB} MB at most.`);
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value));
  return request(`/api/bars/${encodeURIComponent(symbol)}?${query}`, { method: "PUT", body: file });
}
