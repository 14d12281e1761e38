// Package integrations tests webhooks, the external currency and the history
// through the API, against endpoints that the tests start on loopback.
package integrations
