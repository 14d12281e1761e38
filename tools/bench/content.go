package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/lorekeep/lorekeep/tools/bench/game"
	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const (
	cachedWork  = "repeated content query"
	typedWork   = "typed list, cache off"
	layeredWork = "layered list, cache off"

	pageSize = 100
)

const layeredQuery = `query Layered($key: String!, $layers: [String!], $locale: Locale, $first: Int!) {
	ruleset(key: $key) { view(layers: $layers, locale: $locale) { catalog(key: $key) {
		entries(first: $first) { totalCount nodes { key label summary price { text unit { key } } } } } } } }`

// The locale is not a variable, since its type has another name in PostGraphile.
const typedQuery = `query Typed($first: Int!) {
	creatures(first: $first, locale: "` + game.Locale + `") { nodes { key name description threat habitat } } }`

func layeredAnswer() []byte {
	entries := game.NewContent().Views[game.ViewKey(game.Locale, []string{game.Layer})]
	return response(game.First(entries, pageSize), "ruleset", "view", "catalog", "entries")
}

func layeredList(name string, server *rig.Server) candidate {
	request := operation(layeredQuery, rig.Vars{"key": game.Key, "layers": []string{game.Layer}, "locale": game.Locale, "first": pageSize})
	return candidate{name: name, server: server, next: repeat("", request, layeredAnswer())}
}

func typedList(name string, server *rig.Server, path string) candidate {
	want := response(game.NewContent().Creatures[game.Locale][:pageSize], "creatures", "nodes")
	return candidate{name: name, server: server, path: path, next: repeat("", operation(typedQuery, rig.Vars{"first": pageSize}), want)}
}

// library returns a Lorekeep that has the ruleset and the creatures.
func (l *lab) library(ctx context.Context, name string, flags ...string) (*rig.Server, error) {
	return l.lorekeep(ctx, name, func(server *rig.Server) error {
		folder, file := l.path("ruleset"), l.path(name+".ruleset.json")
		if err := game.RulesetFolder().Write(folder); err != nil {
			return err
		}
		if _, err := server.Run(ctx, "ruleset", "pack", folder, "--output", file); err != nil {
			return err
		}
		if _, err := server.Run(ctx, "ruleset", "import", file); err != nil {
			return err
		}
		return l.publish(ctx, server, "creatures", game.Bestiary(game.Entries))
	}, flags...)
}

func (l *lab) uncachedLibrary(ctx context.Context) (*rig.Server, error) {
	return l.library(ctx, "uncached", "--response-cache", "0")
}

func (l *lab) mercurius(ctx context.Context) (*rig.Server, error) {
	content := l.path("content.json")
	if err := os.WriteFile(content, encode(game.NewContent()), 0o600); err != nil {
		return nil, err
	}
	return l.script(ctx, "mercurius", filepath.Join(l.root, "tools/bench/baseline/schema.graphqls"), content)
}

func (l *lab) cachedRow(ctx context.Context) (trial, error) {
	answer := l.path("answer.json")
	if err := os.WriteFile(answer, layeredAnswer(), 0o600); err != nil {
		return nil, err
	}
	ours, errOurs := l.library(ctx, "cached")
	bare, errBare := l.baseline(ctx, "floor", answer)
	jit, errJIT := l.mercurius(ctx)
	return func(ctx context.Context, r *report) error {
		s, err := l.measure(ctx, r, cachedWork, l.fullLoad(), layeredList(lorekeep, ours), layeredList(floor, bare), layeredList(mercurius, jit))
		r.addTarget(cachedWork, "throughput, to the floor", s.throughputOver(floor), atLeast, 0.8)
		r.addTarget(cachedWork, "throughput, to "+mercurius, s.throughputOver(mercurius), atLeast, 6)
		return err
	}, errors.Join(errOurs, errBare, errJIT)
}

func (l *lab) typedRow(ctx context.Context) (trial, error) {
	ours, errOurs := l.uncachedLibrary(ctx)
	jit, errJIT := l.mercurius(ctx)
	plain, errPlain := l.baseline(ctx, "memory")
	stored, errStored := l.gorm(ctx)
	generated, errGenerated := l.script(ctx, "postgraphile", l.databaseURL("gorm"))
	return func(ctx context.Context, r *report) error {
		s, err := l.measure(ctx, r, typedWork, l.fullLoad(), typedList(lorekeep, ours, "/content/"+game.Key+"/graphql"),
			typedList(mercurius, jit, ""), typedList(gqlgen, plain, ""), typedList(gqlgenGORM, stored, ""), typedList(postgraphile, generated, ""))
		r.addTarget(typedWork, "throughput, to "+mercurius, s.throughputOver(mercurius), atLeast, 2)
		return err
	}, errors.Join(errOurs, errJIT, errPlain, errStored, errGenerated)
}

func (l *lab) layeredRow(ctx context.Context) (trial, error) {
	ours, errOurs := l.uncachedLibrary(ctx)
	plain, errPlain := l.baseline(ctx, "memory")
	return func(ctx context.Context, r *report) error {
		s, err := l.measure(ctx, r, layeredWork, l.fullLoad(), layeredList(lorekeep, ours), layeredList(gqlgen, plain))
		r.addTarget(layeredWork, "throughput, to "+gqlgen, s.throughputOver(gqlgen), atLeast, 1.5)
		return err
	}, errors.Join(errOurs, errPlain)
}

// compareMemory sets the most that Lorekeep held in a content row against the most that Mercurius held.
func compareMemory(r *report) {
	most := map[string]float64{}
	for _, m := range r.measured {
		if slices.Contains([]string{cachedWork, typedWork, layeredWork}, m.work) {
			most[m.server] = max(most[m.server], m.megabytes)
		}
	}
	if len(most) > 0 {
		r.addTarget("serving content", "memory, to "+mercurius, most[lorekeep]/most[mercurius], below, 1)
	}
}
