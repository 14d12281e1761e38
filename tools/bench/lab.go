package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/lorekeep/lorekeep/db/dbtest/cluster"
	"github.com/lorekeep/lorekeep/tools/bench/delay"
	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

// The servers, as the report names them.
const (
	lorekeep     = "Lorekeep"
	floor        = "net/http, the same bytes"
	mercurius    = "Mercurius"
	gqlgen       = "plain gqlgen"
	gqlgenGORM   = "gqlgen with GORM"
	postgraphile = "PostGraphile"
)

// lab owns all that a run starts and writes.
type lab struct {
	options
	// root is the module's folder, and dir a temporary one.
	root, dir string
	postgres  *cluster.Cluster
	// proxy is nil unless a row puts the database at a distance.
	proxy *delay.Proxy
	// servers are by a name of the lab's own. Rows that ask for one name share the server.
	servers   map[string]*rig.Server
	databases map[string]bool
	// tokens has the players' tokens for each server with shops.
	tokens map[*rig.Server][]string
}

func openLab(ctx context.Context, o options) (*lab, error) {
	l := &lab{options: o, servers: map[string]*rig.Server{}, databases: map[string]bool{}, tokens: map[*rig.Server][]string{}}
	var err error
	l.root, err = output(ctx, "", "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return nil, err
	}
	l.dir, err = os.MkdirTemp("", "lorekeep-bench")
	if err != nil {
		return nil, err
	}
	err = l.build(ctx)
	if err == nil {
		l.postgres, err = cluster.Start("fsync=on", "synchronous_commit=on", "full_page_writes=on")
	}
	if err != nil {
		return nil, errors.Join(err, l.close())
	}
	return l, nil
}

func (l *lab) build(ctx context.Context) error {
	log.Println("building")
	arguments := []string{"build", "-o", l.dir, "./tools/bench/baseline"}
	if l.binary == "" {
		l.binary, arguments = l.path("lorekeep"), append(arguments, "./cmd/lorekeep")
	}
	if _, err := output(ctx, l.root, "go", arguments...); err != nil {
		return err
	}
	if _, err := exec.LookPath("npm"); err != nil || !l.node {
		log.Println("leaving out the Node baselines")
		l.node = false
		return nil
	}
	dir := filepath.Join(l.root, "tools/bench/node")
	if !newer(filepath.Join(dir, "node_modules/.package-lock.json"), filepath.Join(dir, "package-lock.json")) {
		if _, err := output(ctx, dir, "npm", "ci", "--ignore-scripts"); err != nil {
			return err
		}
	}
	_, err := output(ctx, dir, "npm", "run", "build")
	return err
}

func newer(path, than string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(than)
	return errA == nil && errB == nil && !a.ModTime().Before(b.ModTime())
}

// output runs a program in a folder, and returns what it printed.
func output(ctx context.Context, dir, program string, arguments ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Dir = dir
	printed, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", program, strings.Join(arguments, " "), err, printed)
	}
	return strings.TrimSpace(string(printed)), nil
}

func (l *lab) close() (err error) {
	for _, server := range l.servers {
		server.Kill()
	}
	if l.postgres != nil {
		err = l.postgres.Close()
	}
	if l.proxy != nil {
		err = errors.Join(err, l.proxy.Close())
	}
	return errors.Join(err, os.RemoveAll(l.dir))
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

// server returns the server of a name, which start starts if it is not running.
func (l *lab) server(name string, start func(dir string) (*rig.Server, error)) (*rig.Server, error) {
	if l.servers[name] == nil {
		server, err := start(l.path("server-" + name))
		if err != nil {
			return nil, fmt.Errorf("start %s: %w", name, err)
		}
		l.servers[name] = server
	}
	return l.servers[name], nil
}

// lorekeep returns a server on a database of its own, which fill fills once.
func (l *lab) lorekeep(ctx context.Context, name string, fill func(*rig.Server) error, flags ...string) (*rig.Server, error) {
	if err := l.createDatabase(ctx, name); err != nil {
		return nil, err
	}
	return l.lorekeepAt(ctx, name, l.databaseURL(name), fill, flags...)
}

// lorekeepAt is lorekeep for a database that exists.
func (l *lab) lorekeepAt(ctx context.Context, name, url string, fill func(*rig.Server) error, flags ...string) (*rig.Server, error) {
	if server := l.servers[name]; server != nil {
		return server, nil
	}
	server, err := l.server(name, func(dir string) (*rig.Server, error) {
		return rig.Serve(ctx, l.binary, dir, append(flags, "--database-url", url, "--rate-limit", "0")...)
	})
	if err != nil {
		return nil, err
	}
	return server, fill(server)
}

// baseline returns one of the modes of ./baseline.
func (l *lab) baseline(ctx context.Context, mode string, arguments ...string) (*rig.Server, error) {
	return l.server(mode, func(dir string) (*rig.Server, error) {
		return rig.Launch(ctx, l.path("baseline"), dir, func(address string) []string { return append([]string{address, mode}, arguments...) })
	})
}

func (l *lab) gorm(ctx context.Context) (*rig.Server, error) {
	if err := l.createDatabase(ctx, "gorm"); err != nil {
		return nil, err
	}
	return l.baseline(ctx, "gorm", l.databaseURL("gorm"))
}

// script returns one of the servers of ./node, or nil without Node.
func (l *lab) script(ctx context.Context, name string, arguments ...string) (*rig.Server, error) {
	if !l.node {
		return nil, nil
	}
	if err := errors.Join(os.Setenv("NODE_ENV", "production"), os.Setenv("GRAPHILE_ENV", "production")); err != nil {
		return nil, err
	}
	script := filepath.Join(l.root, "tools/bench/node/dist", name+".js")
	return l.server(name, func(dir string) (*rig.Server, error) {
		return rig.Launch(ctx, "node", dir, func(address string) []string { return append([]string{script, address}, arguments...) })
	})
}

func (l *lab) publish(ctx context.Context, server *rig.Server, name string, files game.Files) error {
	if err := files.Write(l.path(name)); err != nil {
		return err
	}
	_, err := server.Run(ctx, "publish", l.path(name))
	return err
}

func (l *lab) databaseURL(name string) string {
	return strings.Replace(l.postgres.URL(), "/postgres?", "/"+name+"?", 1)
}

func (l *lab) createDatabase(ctx context.Context, name string) error {
	if l.databases[name] {
		return nil
	}
	l.databases[name] = true
	return l.execute(ctx, "postgres", "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
}

// settle flushes the loaded data to disk, so that the flush does not slow a measured round.
func (l *lab) settle(ctx context.Context) error { return l.execute(ctx, "postgres", "CHECKPOINT") }

func (l *lab) execute(ctx context.Context, database, statement string) error {
	conn, err := pgx.Connect(ctx, l.databaseURL(database))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// describe names the machine, the software and the rounds.
func (l *lab) describe(ctx context.Context) string {
	parts := []string{fmt.Sprintf("%d cores", runtime.NumCPU())}
	if processor := rig.ProcField("/proc/cpuinfo", "model name"); processor != "" {
		parts[0] += " of " + processor
	}
	parts = append(parts, runtime.GOOS+"/"+runtime.GOARCH, runtime.Version())
	bin, _ := cluster.Binaries()
	if version, err := output(ctx, "", filepath.Join(bin, "postgres"), "--version"); err == nil && len(strings.Fields(version)) > 2 {
		parts = append(parts, "PostgreSQL "+strings.Fields(version)[2])
	}
	if version, err := output(ctx, "", "node", "--version"); err == nil && l.node {
		parts = append(parts, "Node "+version)
	}
	return fmt.Sprintf("%s. %d connections; each figure is the median of %d interleaved rounds of %s.",
		strings.Join(parts, ", "), l.connections, l.rounds, l.length)
}
