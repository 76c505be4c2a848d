/** The frame of an answer about history: small in the conversation, or enlarged in a dialog. */

import "./history.css";
import type { ComponentChildren } from "preact";
import { Dialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { saveCsv } from "../files/export";
import { Icon } from "../Icon";
import type { Failure } from "../wire";

/** Without `enlarge`, the card is enlarged already. */
export interface CardProps<Result> {
  result: Result;
  enlarge?(): void;
}

interface Props extends CardProps<{ source: string }> {
  title: string;
  about: string;
  fileName: string;
  csv(): string;
  children: ComponentChildren;
}

export function Card({ result, enlarge, title, about, fileName, csv, children }: Props) {
  const simulated = result.source === "demo";
  const save = () => saveCsv(csv(), simulated ? `${fileName}_simulated` : fileName);
  const details = (
    <p class="history-about muted">
      {about} {simulated && <span class="feed-status simulated">Simulated</span>}
    </p>
  );
  if (enlarge) {
    return (
      <section class="card history" aria-label={title}>
        <header>
          <h3>{title}</h3>
          <IconButton icon="download" label="Save as CSV" small onClick={save} />
          <IconButton icon="enlarge" label="Enlarge" small onClick={enlarge} />
        </header>
        {details}
        {children}
      </section>
    );
  }
  return (
    <Dialog title={title} size="wide">
      <div class="dialog-body history large">
        <header>
          {details}
          <button type="button" class="button outlined" onClick={save}>
            <Icon name="download" size={15} /> Save as CSV
          </button>
        </header>
        {children}
      </div>
    </Dialog>
  );
}

export function Footnote({ children }: { children: ComponentChildren }) {
  return <p class="history-note muted">{children}</p>;
}

const MOST_NAMED = 8;

export function LeftOut({ failed }: { failed: readonly Failure[] }) {
  if (failed.length === 0) return null;
  const names = failed.slice(0, MOST_NAMED).map(({ symbol }) => symbol);
  const more = failed.length - names.length;
  return (
    <Footnote>
      No answer for {names.join(", ")}
      {more > 0 && ` and ${more} more`}. {failed.length === 1 && failed[0]?.problem}
    </Footnote>
  );
}
