package dbtest

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lorekeep/lorekeep/db"
)

// CountStatements makes the database of a subtest of Each count the statements that match. A distributed
// database repeats some statements for each player or shop, and there such a series counts as one.
func CountStatements(t testing.TB, config *db.Config, matches func(sql string) bool) *atomic.Int64 {
	var statements atomic.Int64
	var latest atomic.Value
	distributed := strings.HasSuffix(t.Name(), "/citus")
	config.OnStatement = func(sql string, _ time.Duration) {
		if matches(sql) && (!distributed || latest.Swap(sql) != sql) {
			statements.Add(1)
		}
	}
	return &statements
}
