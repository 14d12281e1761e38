package testkit

import (
	"database/sql"
	"path/filepath"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
)

// Scalar runs a query for one number straight on the server's database, to
// check what is stored without trusting the API.
func (s *Server) Scalar(query string) int {
	s.t.Helper()
	driver, source := "pgx", s.config.Database.URL
	if source == "" {
		driver, source = "sqlite", filepath.Join(s.DataDir(), db.SQLiteFile)+"?_pragma=busy_timeout(10000)"
	}
	pool, err := sql.Open(driver, source)
	require.NoError(s.t, err)
	defer pool.Close()
	var number int
	require.NoError(s.t, pool.QueryRowContext(s.t.Context(), query).Scan(&number))
	return number
}
