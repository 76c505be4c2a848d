import { type Signal, signal } from "@preact/signals";

/** A signal whose value outlives a reload. */
export function remembered<T>(name: string, initial: T, storage: Storage = localStorage): Signal<T> {
  const key = `chartspeak.v1.${name}`;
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
