package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// shards is enough to put the players of one shop on different workers.
const shards = "8"

var errNoCluster = errors.New("it needs a cluster: give -citus-url, -kill-worker and -start-worker")

// citus is a cluster that somebody else runs. A run keeps its tables in a schema of its own.
type citus struct {
	url string
	// killWorker and startWorker are shell commands. The second returns once the worker has started.
	killWorker, startWorker string
	schema                  string
}

func (c *citus) complete() bool { return c.url != "" && c.killWorker != "" && c.startWorker != "" }

// joinCitus distributes a new schema, and returns the URL that leads to it through the proxy.
func (s *deployment) joinCitus(ctx context.Context, binary string, c *citus) (string, error) {
	if !c.complete() {
		return "", errNoCluster
	}
	location, badURL := url.Parse(c.url)
	config, badConfig := pgconn.ParseConfig(c.url)
	if badURL != nil || badConfig != nil || location.Scheme == "" {
		return "", errors.New("write -citus-url as postgres://user:password@host:5432/name")
	}
	c.schema = "chaos_" + strings.ToLower(rand.Text())
	err := c.execute(ctx, "CREATE SCHEMA "+c.schema)
	if err != nil {
		return "", err
	}
	s.citus = c
	network, target := pgconn.NetworkAddress(config.Host, config.Port)
	if s.proxy, err = startProxy(network, target, &s.tally); err != nil {
		return "", err
	}
	// The proxy has to read what passes.
	location.Host, location.RawQuery = s.proxy.address(), url.Values{"search_path": {c.schema}, "sslmode": {"disable"}}.Encode()
	distribute := exec.CommandContext(ctx, binary, "migrate", "distribute", "--shards", shards, "--database-url", location.String())
	if output, err := distribute.CombinedOutput(); err != nil {
		return "", fmt.Errorf("lorekeep migrate distribute: %w: %s", err, output)
	}
	return location.String(), nil
}

func (c *citus) dropSchema() error {
	ctx, cancel := context.WithTimeout(context.Background(), roundTimeout)
	defer cancel()
	return c.execute(ctx, "DROP SCHEMA "+c.schema+" CASCADE")
}

func (c *citus) execute(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, c.url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// shell gives the command no pipe for its output, which a worker that it starts would keep open.
func shell(ctx context.Context, command string) error {
	if err := exec.CommandContext(ctx, "sh", "-c", command).Run(); err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	return nil
}
