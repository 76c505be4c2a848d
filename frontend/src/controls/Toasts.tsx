/** Short messages that go away by themselves. */

import "./toasts.css";
import { signal } from "@preact/signals";
import { messageOf } from "../api";
import { Icon } from "../Icon";

const SHOWN_MS = 7_000;
const MOST = 3;

interface Toast {
  text: string;
  kind: "warning" | "check";
  action?: { label: string; run(): void };
}

const toasts = signal<readonly Toast[]>([]);

export function warn(text: string): void {
  show({ text, kind: "warning" });
}

export function warnOf(error: unknown): void {
  warn(messageOf(error));
}

export function inform(text: string, action?: Toast["action"]): void {
  show({ text, kind: "check", action });
}

function show(toast: Toast): void {
  toasts.value = [...toasts.value.filter(({ text }) => text !== toast.text), toast].slice(-MOST);
  setTimeout(() => dismiss(toast), SHOWN_MS);
}

function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="assertive">
      {toasts.value.map((toast) => (
        <div key={toast.text} class={`toast ${toast.kind}`}>
          <Icon name={toast.kind} />
          <p>{toast.text}</p>
          {toast.action && (
            <button
              type="button"
              class="button outlined"
              onClick={() => {
                dismiss(toast);
                toast.action?.run();
              }}
            >
              {toast.action.label}
            </button>
          )}
          <button type="button" class="icon-button" aria-label="Dismiss" onClick={() => dismiss(toast)}>
            <Icon name="close" size={14} />
          </button>
        </div>
      ))}
    </div>
  );
}
