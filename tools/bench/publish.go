package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const (
	publishedFiles = 50
	// publishedRevisions is how many revisions are made, each with one field changed, and then held in memory together.
	publishedRevisions = 20
	publishDatabase    = "publish"
)

// publisher publishes one folder through a proxy that counts what is uploaded.
type publisher struct {
	*lab
	server *rig.Server
	folder string
}

// publicationCost is what one publication took, in bytes and in the server's processor time.
type publicationCost struct{ uploaded, stored, ticks float64 }

func (l *lab) publishRow(ctx context.Context) (trial, error) {
	p := publisher{lab: l, folder: l.path("large-game")}
	// The default number of definitions gives files of 1 MB.
	perFile := max(1, l.definitions/publishedFiles*21/10)
	var err error
	p.server, err = l.lorekeep(ctx, publishDatabase, func(*rig.Server) error {
		return game.Creatures(publishedFiles, perFile).Write(p.folder)
	}, "--revision-cache", "4GiB")
	return p.measure, err
}

func (p publisher) measure(ctx context.Context, r *report) error {
	first, err := p.publishFolder(ctx)
	if err != nil {
		return err
	}
	unchanged, err := p.publishFolder(ctx)
	if err != nil {
		return err
	}
	var changes publicationCost
	var changedBytes float64
	for i := 1; i < publishedRevisions; i++ {
		size, err := p.changeOneField(i)
		if err != nil {
			return err
		}
		cost, err := p.publishFolder(ctx)
		if err != nil {
			return err
		}
		changes = publicationCost{changes.uploaded + cost.uploaded, changes.stored + cost.stored, changes.ticks + cost.ticks}
		changedBytes += size
	}
	const work, count = "publishing one changed field", publishedRevisions - 1
	r.addTarget(work, "upload, to the changed file", changes.uploaded/changedBytes, atMost, 1)
	allowedGrowth := changedBytes + count*first.uploaded/100
	r.addTarget(work, "growth of the database, to that file and 1% of the game", changes.stored/allowedGrowth, below, 1)
	r.addTarget(work, "the server's processor time, to the first publication's", changes.ticks/count/first.ticks, atMost, 0.33)
	r.addTarget("publishing no change", "bytes uploaded", unchanged.uploaded, atMost, 0)
	return p.measureMemory(ctx, r)
}

// changeOneField changes the description of a file's first creature, and returns the file's size.
func (p publisher) changeOneField(file int) (float64, error) {
	path := filepath.Join(p.folder, game.CreatureFile(file))
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	changed := strings.Replace(string(text), `"description":"`, `"description":"Now `, 1)
	return float64(len(changed)), os.WriteFile(path, []byte(changed), 0o600)
}

func (p publisher) publishFolder(ctx context.Context) (cost publicationCost, err error) {
	target, err := url.Parse(p.server.URL)
	if err != nil {
		return cost, err
	}
	var uploaded atomic.Int64
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			uploaded.Add(r.ContentLength)
		}
		forward.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	storedBefore, err := p.databaseBytes(ctx)
	if err != nil {
		return cost, err
	}
	ticksBefore := rig.ProcessorTicks(p.server.PID())
	if _, err := p.server.Run(ctx, "publish", p.folder, "--url", proxy.URL); err != nil {
		return cost, err
	}
	ticks := rig.ProcessorTicks(p.server.PID()) - ticksBefore
	stored, err := p.databaseBytes(ctx)
	return publicationCost{float64(uploaded.Load()), stored - storedBefore, ticks}, err
}

func (p publisher) databaseBytes(ctx context.Context) (bytes float64, err error) {
	conn, err := pgx.Connect(ctx, p.databaseURL(publishDatabase))
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, "SELECT pg_database_size(current_database())::float8").Scan(&bytes)
	return bytes, err
}

// measureMemory restarts the server, which then holds one revision, and has it load all the others.
func (p publisher) measureMemory(ctx context.Context, r *report) error {
	p.server.Stop()
	if err := p.server.Start(ctx); err != nil {
		return err
	}
	one := rig.Megabytes(p.server.PID(), rig.ResidentNow)
	var listed struct {
		Setting struct {
			Revisions struct{ Nodes []struct{ Hash string } }
		}
	}
	const hashes = `query($key: String!) { setting(key: $key) { revisions { nodes { hash } } } }`
	if err := p.server.Call(ctx, "", hashes, rig.Vars{"key": game.Key}, &listed); err != nil {
		return err
	}
	revisions := listed.Setting.Revisions.Nodes
	if len(revisions) != publishedRevisions {
		return fmt.Errorf("there are %d revisions, not %d", len(revisions), publishedRevisions)
	}
	for _, revision := range revisions {
		const kinds = `query($key: String!, $hash: String) { setting(key: $key) { revision(hash: $hash) { kinds { key } } } }`
		if err := p.server.Call(ctx, "", kinds, rig.Vars{"key": game.Key, "hash": revision.Hash}, nil); err != nil {
			return err
		}
	}
	const work = "revisions in memory"
	all := rig.Megabytes(p.server.PID(), rig.ResidentNow)
	r.measured = append(r.measured, measurement{work, "1 revision", figures{megabytes: one}},
		measurement{work, fmt.Sprint(publishedRevisions, " revisions"), figures{megabytes: all}})
	r.addTarget(work, "memory, of twenty to one", all/one, below, 2)
	// The rows that follow should not share the machine with this server's heap.
	p.server.Stop()
	return nil
}
