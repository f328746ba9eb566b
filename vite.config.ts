import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";

export default defineConfig({
  // Relative addresses let the site live under any path.
  base: "./",
  publicDir: "web/public",
  worker: { format: "es" },
  server: { watch: { ignored: ["**/target/**"] } },
  plugins: [
    VitePWA({
      manifest: {
        name: "Landingpad",
        short_name: "Landingpad",
        theme_color: "#4353d9",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
      workbox: {
        globPatterns: ["**/*.{html,js,css,wasm,zlib}"],
        maximumFileSizeToCacheInBytes: 32 * 1024 * 1024,
        ignoreURLParametersMatching: [/./],
        // A new version waits for the old one's tabs to close, so that none loses a file it needs.
        clientsClaim: true,
      },
    }),
  ],
});
