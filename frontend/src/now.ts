import { signal } from "@preact/signals";

/** Epoch seconds, fresh enough for ages that are told in minutes. */
export const now = signal(Date.now() / 1000);

setInterval(() => {
  now.value = Date.now() / 1000;
}, 10_000);
