export default {
  base: './',
  // The demo's Content-Security-Policy allows no inline files.
  build: { target: 'es2022', assetsInlineLimit: 0 },
  server: { proxy: { '/graphql': { target: 'http://127.0.0.1:4400', ws: true } } },
}
