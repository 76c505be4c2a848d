/** The alerts' statuses, and the sound and notification when one fires. */

import { computed, effect, signal } from "@preact/signals";
import { refreshed } from "../session/refresh";
import { alertsVersion, chart } from "../session/state";
import { changeInBackground, read, tellWithUndo } from "../session/tools";
import type { AlertList } from "../wire";
import { firingsOf, notificationsFor } from "./firings";

/** Only going blind, and back, is not announced by the server. */
const BLIND_CHECK_MS = 30_000;
const CHIME_HZ = [880, 1318];
const NOTE_S = 0.16;

export const alerts = refreshed(
  () =>
    chart.value?.alerts.length
      ? JSON.stringify([alertsVersion.value, chart.value.alerts.map(({ id }) => id)])
      : "",
  async () => (await read<AlertList>("list_alerts")).alerts,
  () => BLIND_CHECK_MS,
);

export const unread = computed(() => firingsOf(alerts.rows.value).filter((firing) => firing.unread));

/** Null where the browser has no notifications, as on a page served over plain HTTP. */
export const permission = signal("Notification" in window ? Notification.permission : null);

export async function askToNotify(): Promise<void> {
  if (permission.value === "default") permission.value = await Notification.requestPermission();
}

export async function arm(
  tool: "create_alert" | "change_alert",
  args: Record<string, unknown>,
): Promise<void> {
  tellWithUndo(await changeInBackground(tool, args));
  void askToNotify();
}

export function announceAlerts(): void {
  const announced = new Set<string>();
  effect(() => {
    const fresh = unread.value.filter(({ key }) => !announced.has(key));
    for (const { key } of fresh) announced.add(key);
    if (fresh.length > 0) chime();
    if (permission.peek() === "granted") notificationsFor(fresh).forEach(notify);
  });
}

async function notify({ title, ...options }: { title: string; body: string; tag: string }): Promise<void> {
  try {
    // With one tag, several tabs raise one notification.
    const shown = new Notification(title, options);
    shown.onclick = () => window.focus();
  } catch {
    // Android grants the permission, then refuses every notification that is not a service worker's.
    await (await startedWorker()).showNotification(title, { ...options, data: { page: location.href } });
  }
}

async function startedWorker(): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register("/assets/notifications.js");
  while (!registration.active) {
    const worker = registration.installing ?? registration.waiting;
    await new Promise((resolve) => worker?.addEventListener("statechange", resolve, { once: true }));
  }
  return registration;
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
