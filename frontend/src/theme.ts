import { signal } from "@preact/signals";

const root = document.documentElement;

export const theme = signal<"dark" | "light">(root.dataset.theme === "light" ? "light" : "dark");

export function switchTheme(): void {
  const next = theme.value === "dark" ? "light" : "dark";
  // The attribute goes first: the chart reads its colours from CSS when the signal changes.
  root.dataset.theme = next;
  theme.value = next;
  localStorage.setItem("chartspeak.theme", next);
}
