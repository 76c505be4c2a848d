/** What holds for every button: it acts once a press, and the focus stays near when it removes itself. */

const FOCUSABLE = "button, input, select, textarea, a[href]";
const REMOVAL_WAIT_MS = 5_000;

/** Spread on a button that is meant to be pressed many times in a row, such as Undo. */
export const REPEATS = { "data-repeats": true };

export function guardPresses(): void {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", (event) => event.key === "Enter" && event.repeat && swallow(event), {
    capture: true,
  });
}

function onClick(event: MouseEvent): void {
  const button = (event.target as Element).closest("button");
  // The second click of two may land on another button, which has moved up into the place of the first.
  if (button && event.detail > 1) swallow(event);
  else if (button === document.activeElement && button && event.detail === 0) keepFocusNear(button);
}

function swallow(event: Event): void {
  if ((event.target as Element).closest("[data-repeats]")) return;
  event.preventDefault();
  event.stopPropagation();
}

function keepFocusNear(button: HTMLElement): void {
  const all = [...document.querySelectorAll<HTMLElement>(FOCUSABLE)];
  const place = all.indexOf(button);
  const watcher = new MutationObserver(() => {
    if (button.isConnected) return;
    watcher.disconnect();
    for (const other of [...all.slice(place + 1), ...all.slice(0, place).reverse()]) {
      if (document.activeElement !== document.body) return;
      other.focus();
    }
  });
  watcher.observe(document.body, { childList: true, subtree: true });
  setTimeout(() => watcher.disconnect(), REMOVAL_WAIT_MS);
}
