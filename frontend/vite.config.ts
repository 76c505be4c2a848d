import { defineConfig } from "vite";

const server = "http://127.0.0.1:8000";

export default defineConfig({
  build: {
    outDir: "../backend/chartspeak/web/page",
    emptyOutDir: true,
    // The content security policy allows no script or font in a data: address.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
  // The Host header is kept, because the server refuses an Origin that differs from it.
  server: { proxy: { "/api": { target: server }, "/ws": { target: server, ws: true } } },
});
