/** The alerts' statuses, and the sound and notification when one fires. */

import { computed, effect, signal } from "@preact/signals";
import { alertNews, chart } from "../session/state";
import { read } from "../session/tools";
import type { AlertList, AlertRow } from "../wire";
import { refreshed } from "./refresh";

/** Only going blind, and back, is not announced by the server. */
const BLIND_CHECK_MS = 30_000;
const CHIME_HZ = [880, 1318];
const NOTE_S = 0.16;

export const alerts = refreshed(
  () =>
    chart.value?.alerts.length
      ? JSON.stringify([alertNews.value, chart.value.alerts.map(({ id }) => id)])
      : "",
  async () => (await read<AlertList>("list_alerts")).alerts,
  BLIND_CHECK_MS,
);

export const unread = computed(() => alerts.rows.value.filter((alert) => alert.unread));

/** Null where the browser has no notifications, as on a page served over plain HTTP. */
export const permission = signal("Notification" in window ? Notification.permission : null);

export async function askToNotify(): Promise<void> {
  if (permission.value === "default") permission.value = await Notification.requestPermission();
}

export function announceAlerts(): void {
  const announced = new Set<string>();
  effect(() => {
    const fresh = unread.value.filter((alert) => !announced.has(firing(alert)));
    for (const alert of fresh) announced.add(firing(alert));
    if (fresh.length > 0) chime();
    if (permission.peek() === "granted") fresh.forEach(notify);
  });
}

function firing({ id, fired }: AlertRow): string {
  return `${id} ${fired?.time}`;
}

function notify(alert: AlertRow): void {
  try {
    // With one tag, several tabs raise one notification.
    const shown = new Notification(`${alert.symbol} alert`, { body: alert.fired?.text, tag: firing(alert) });
    shown.onclick = () => window.focus();
  } catch {
    // Android grants the permission, then refuses every notification that is not a service worker's.
  }
}

function chime(): void {
  // Before the first click or key the browser would hold the sound back, and play it at a random moment.
  if (!navigator.userActivation.hasBeenActive) return;
  const audio = new AudioContext();
  CHIME_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + index * NOTE_S;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 3 * NOTE_S);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 3 * NOTE_S);
    if (index === CHIME_HZ.length - 1) tone.onended = () => audio.close();
  });
}
