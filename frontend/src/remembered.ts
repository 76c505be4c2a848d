import { type Signal, signal } from "@preact/signals";

const keyOf = (name: string) => `chartspeak.v1.${name}`;

/** A signal whose value outlives a reload. */
export function remembered<T>(name: string, initial: T, storage: Storage = localStorage): Signal<T> {
  const key = keyOf(name);
  const saved = storage.getItem(key);
  const value = signal<T>(saved === null ? initial : JSON.parse(saved));
  value.subscribe((latest) => {
    try {
      storage.setItem(key, JSON.stringify(latest));
    } catch {
      // It is too large to keep, and an older value must not return in its place.
      storage.removeItem(key);
    }
  });
  return value;
}

/** One that every tab adds to. Each takes up the others' changes, so that it does not write over them. */
export function sharedByTabs<T>(name: string, initial: T): Signal<T> {
  const value = remembered(name, initial);
  addEventListener("storage", ({ key }) => {
    const saved = key === keyOf(name) && localStorage.getItem(key);
    if (saved) value.value = JSON.parse(saved);
  });
  return value;
}
