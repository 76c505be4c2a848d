// A phone shows only a service worker's notifications. This one serves nothing, and only takes their taps.
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const { page } = event.notification.data;
  const tabs = self.clients.matchAll({ type: "window", includeUncontrolled: true });
  event.waitUntil(
    tabs.then((all) => all.find(({ url }) => url === page)?.focus() ?? self.clients.openWindow(page)),
  );
});
