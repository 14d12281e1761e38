package operations_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// administer returns a function that runs SQL in a test's schema.
func administer(t *testing.T, config db.Config) (execute func(statement string)) {
	return func(statement string) {
		t.Helper()
		conn, err := pgx.Connect(context.Background(), config.URL)
		require.NoError(t, err)
		defer conn.Close(context.Background())
		_, err = conn.Exec(context.Background(), statement)
		require.NoError(t, err)
	}
}

func logTo(log *record) testkit.Option {
	return func(c *app.Config) { c.Log = slog.New(slog.NewTextHandler(log, nil)) }
}

func awaitReadiness(t *testing.T, s *testkit.Server, want string) {
	t.Helper()
	eventually(t, want, func() bool {
		ready := get(s.Anyone, "/readyz")
		return strings.HasPrefix(fmt.Sprint(ready.Status, " ", ready.Body), want)
	})
}

func TestAReadOnlyDatabaseIsAnOutageThatEndsUnaided(t *testing.T) {
	t.Parallel()
	config, name := dbtest.Postgres(t), "test_"+strings.ToLower(rand.Text())
	execute := administer(t, config)
	execute("CREATE DATABASE " + name)
	t.Cleanup(func() { execute("DROP DATABASE " + name) })
	location, err := url.Parse(config.URL)
	require.NoError(t, err)
	query := location.Query()
	query.Del("search_path")
	location.Path, location.RawQuery = "/"+name, query.Encode()
	config.URL = location.String()

	var log record
	s := testkit.Start(t, config, logTo(&log))
	s.Publish(game(1))
	buyer := customer(s, "ida")
	execute("ALTER DATABASE " + name + " SET default_transaction_read_only = on")
	execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + name + "'")
	awaitReadiness(t, s, "503 the database is read-only")
	awaitMetric(t, s, "lorekeep_database_up 0")
	refused := buyer.Do(buyMutation, vars{"key": "a"})
	require.Equal(t, "UNAVAILABLE", refused.Code())
	require.Contains(t, refused.Message(), "read-only")
	s.Anyone.Query(hashQuery, nil)

	execute("ALTER DATABASE " + name + " RESET default_transaction_read_only")
	awaitReadiness(t, s, "200")
	buyer.Mutate(buyMutation, vars{"key": "a"})
	require.Regexp(t, `(?s)read-only.*the database is back`, log.String())
}

func TestAFullDiskFailsReadinessUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	config := dbtest.Postgres(t)
	s, execute := testkit.Start(t, config), administer(t, config)
	s.Publish(game(1))
	buyer := customer(s, "ida")
	execute(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER refuse BEFORE INSERT ON secrets EXECUTE FUNCTION refuse();
		CREATE TRIGGER refuse BEFORE INSERT ON trades EXECUTE FUNCTION refuse()`)
	require.Equal(t, "UNAVAILABLE", buyer.Do(buyMutation, vars{"key": "a"}).Code())
	awaitReadiness(t, s, "503 the database's disk is full")
	awaitMetric(t, s, "lorekeep_database_up 0")
	s.Admin.Query(`{ auditLog { totalCount } }`, nil)

	execute("DROP FUNCTION refuse CASCADE")
	awaitReadiness(t, s, "200")
	awaitMetric(t, s, "lorekeep_database_up 1")
	buyer.Mutate(buyMutation, vars{"key": "a"})
}

func TestTablesThatOthersCanReadDrawAWarningAtTheStart(t *testing.T) {
	t.Parallel()
	var log record
	config := dbtest.Postgres(t)
	s := testkit.Start(t, config, logTo(&log))
	require.NotContains(t, log.String(), "can read")
	administer(t, config)(`GRANT SELECT ON secrets TO PUBLIC;
		DO $$ BEGIN EXECUTE format('GRANT USAGE ON SCHEMA %I TO PUBLIC', current_schema()); END $$`)
	s.Restart()
	require.Regexp(t, `other PostgreSQL roles can read .*PUBLIC`, log.String())
}

func TestTheSeriesToAlertOnStartAtZero(t *testing.T) {
	metrics := get(open(t).Anyone, "/metrics")
	require.Equal(t, http.StatusOK, metrics.Status)
	for _, series := range []string{
		`errors_total{code="INTERNAL"}`, `errors_total{code="UNAVAILABLE"}`, `shed_total{limit="max-requests"}`,
		`shed_total{limit="max-queued-trades"}`, `trades_total{side="SELL"}`, "trades_pending", "webhook_deliveries_waiting",
	} {
		require.Contains(t, metrics.Body, "\nlorekeep_"+series+" 0\n")
	}
}
