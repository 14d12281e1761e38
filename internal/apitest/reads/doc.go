// Package reads tests reading content through GraphQL, the typed schema, REST and the caches.
package reads
