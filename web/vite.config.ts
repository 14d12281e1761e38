import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vite'

const server = { target: process.env.LOREKEEP_URL ?? 'http://127.0.0.1:4400', ws: true }

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('src', import.meta.url)) } },
  build: {
    target: 'es2022',
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 800,
    reportCompressedSize: false,
    rollupOptions: {
      onwarn(warning, warn) {
        // TanStack Query's "use client" lines matter only to frameworks that render on a server.
        if (warning.code !== 'MODULE_LEVEL_DIRECTIVE') warn(warning)
      },
    },
  },
  server: {
    proxy: Object.fromEntries(
      ['/graphql', '/blobs/', '/content/', '/files/', '/sources/', '/schemas/', '/api/'].map((path) => [path, server]),
    ),
  },
})
