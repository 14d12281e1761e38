// Package apitest tests the whole program as its users do: through HTTP and the
// command line, on both databases.
package apitest
