// Package guards tests, through the API, what keeps a server safe: who may
// call what, the limits, and floods of queries and of subscribers.
package guards
