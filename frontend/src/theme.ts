import { signal } from "@preact/signals";

type Theme = "dark" | "light";

const CHOICE = "chartspeak.theme";
const root = document.documentElement;

export const theme = signal<Theme>(root.dataset.theme === "light" ? "light" : "dark");

export function switchTheme(): void {
  show(theme.value === "dark" ? "light" : "dark");
  localStorage.setItem(CHOICE, theme.value);
}

export function followSystemTheme(): void {
  matchMedia("(prefers-color-scheme: light)").addEventListener("change", ({ matches }) => {
    if (!localStorage.getItem(CHOICE)) show(matches ? "light" : "dark");
  });
}

function show(next: Theme): void {
  // The attribute goes first: the chart reads its colours from CSS when the signal changes.
  root.dataset.theme = next;
  theme.value = next;
}
