// Runs before the first paint, which a module script would not, so the other theme never flashes.
// src/theme.ts writes the choice.
document.documentElement.dataset.theme =
  localStorage.getItem("chartspeak.theme") ??
  (matchMedia("(prefers-color-scheme: light)").matches ? "light" : "dark");
