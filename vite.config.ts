import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

/** Code that the page shares with the package names the whole wasm, but the page has it in parts. */
const omitWholeWasm: Plugin = {
  name: "omit-whole-wasm",
  generateBundle(_, files) {
    for (const name of Object.keys(files)) if (name.endsWith(".wasm")) delete files[name];
  },
};

export default defineConfig({
  // Relative addresses let the site live under any path.
  base: "./",
  publicDir: "web/public",
  build: {
    // Two scripts, so that the small one can start the worker while the large one loads.
    rolldownOptions: {
      // CodeMirror defines a dozen languages in the file that has C.
      treeshake: { manualPureFunctions: ["clike", "words"] },
      output: {
        codeSplitting: {
          groups: [
            { name: "client", test: /web.engine.client/ },
            { name: "page", tags: ["$initial"], test: /\.(?!html)\w+($|\?)/ },
          ],
        },
      },
    },
    modulePreload: { polyfill: false },
  },
  worker: { format: "es" },
  server: { watch: { ignored: ["**/target/**"] } },
  plugins: [
    omitWholeWasm,
    VitePWA({
      injectRegister: false,
      manifest: {
        name: "Landingpad",
        short_name: "Landingpad",
        theme_color: "#4353d9",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
      workbox: {
        globPatterns: ["**/*.{html,js,css,zlib}"],
        maximumFileSizeToCacheInBytes: 32 * 1024 * 1024,
        ignoreURLParametersMatching: [/./],
        // A new version waits for the old one's tabs to close, so that none loses a file it needs.
        clientsClaim: true,
      },
    }),
  ],
});
