package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/db/dbtest/cluster"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// deployment is what gets broken: one server on SQLite, or two behind a proxy to PostgreSQL or to a Citus coordinator.
type deployment struct {
	servers  []*rig.Server
	postgres *cluster.Cluster
	citus    *citus
	proxy    *proxy
	tally    tally
}

// start leaves what it has started for close, even if it fails.
func (s *deployment) start(ctx context.Context, binary, dir, database string, given *citus) (err error) {
	var url string
	switch database {
	case "postgres":
		url, err = s.startPostgres()
	case "citus":
		url, err = s.joinCitus(ctx, binary, given)
	}
	if err != nil {
		return err
	}
	s.servers = make([]*rig.Server, 1)
	var flags []string
	if url != "" {
		s.servers, flags = make([]*rig.Server, 2), []string{"--database-url", url}
	}
	// Together, so that they race to migrate.
	var starting errgroup.Group
	for i := range s.servers {
		starting.Go(func() error {
			server, err := rig.Serve(ctx, binary, filepath.Join(dir, strconv.Itoa(i)), flags...)
			if err == nil {
				s.servers[i] = server
			}
			return err
		})
	}
	return starting.Wait()
}

// startPostgres returns the URL that leads to it through the proxy.
func (s *deployment) startPostgres() (url string, err error) {
	// A crash of PostgreSQL alone loses nothing that reached the kernel.
	s.postgres, err = cluster.Start("fsync=off")
	if err != nil {
		return "", err
	}
	s.proxy, err = startProxy("unix", s.postgres.Socket(), &s.tally)
	if err != nil {
		return "", err
	}
	return "postgres://postgres@" + s.proxy.address() + "/postgres?sslmode=disable", nil
}

func (s *deployment) close() (err error) {
	for _, server := range s.servers {
		if server != nil {
			server.Kill()
		}
	}
	if s.proxy != nil {
		err = s.proxy.close()
	}
	if s.postgres != nil {
		err = errors.Join(err, s.postgres.Close())
	}
	if s.citus != nil {
		err = errors.Join(err, s.citus.dropSchema())
	}
	return err
}

// What a tally counts, besides refusals by their codes.
const (
	answers          = "answers"
	trades           = "trades"
	replays          = "replays"
	retries          = "retries"
	releases         = "releases"
	kills            = "kills"
	cuts             = "cuts at commit"
	restarts         = "PostgreSQL restarts"
	workerKills      = "worker kills"
	missedWorker     = "writes that missed a worker"
	killedMidCommit  = "commits that lost a worker"
	killedMidRequest = "requests killed in flight"
	killedMidPublish = "publications killed in flight"
)

// tally counts what has happened.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(event string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[event]++
}

func (t *tally) of(event string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[event]
}

func (t *tally) sawAll(events ...string) bool {
	return !slices.ContainsFunc(events, func(event string) bool { return t.of(event) == 0 })
}

func (t *tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var parts []string
	for _, event := range slices.Sorted(maps.Keys(t.counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", t.counts[event], event))
	}
	return strings.Join(parts, ", ")
}
