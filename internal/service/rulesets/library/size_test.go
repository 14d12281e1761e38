package library_test

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesettest"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/platform/events"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

const (
	allCombinations = 1 << rulesettest.Layers
	megabyte        = 1e6
)

func open(t testing.TB, database *db.DB) *library.Service {
	bus := events.New(database, slog.Default(), events.DefaultPollInterval)
	service, err := library.New(t.Context(), database, bus, model.SystemClock, library.Config{})
	require.NoError(t, err)
	return service
}

func store(ctx context.Context, t testing.TB, service *library.Service, data []byte) {
	outcome, err := service.Import(access.AsServer(ctx), library.Upload{File: rulepack.File{Path: "generated.ruleset.json", Data: data}})
	require.NoError(t, err, "%v", outcome.Diagnostics)
	require.Len(t, outcome.Kept, len(rulesettest.Languages))
}

func source(t testing.TB, service *library.Service, key string) *rulesetview.Source {
	found, err := service.Source(t.Context(), key, library.CurrentVersion)
	require.NoError(t, err)
	return found
}

func liveHeap() float64 {
	var stats runtime.MemStats
	// The second collection empties the pools that the first has only retired.
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// readView reads one view as a picker would: a catalog, searched and sorted, with the sheet and the coins.
func readView(t testing.TB, from *rulesetview.Source, combination int, language string) {
	var layers []string
	for i, layer := range from.Ruleset.Layers {
		if combination>>i&1 == 1 {
			layers = append(layers, layer.Key)
		}
	}
	view := from.View(layers, locale.Prefer(model.Locale(language)))
	catalog := view.Catalog(from.Ruleset.Catalogs[combination%rulesettest.Catalogs].Key)
	matches, err := catalog.Entries(rulesetview.Query{Search: &language, Sort: &rulesetview.Sort{By: rulesetview.SortLabel}}, false)
	if err != nil || len(view.AppliedLayers()) != len(layers) || len(view.Sheet().Fields()) == 0 || len(view.Currencies(false)) == 0 ||
		!strings.HasPrefix(matches.Show(matches.Entries[0]).Label(), language) {
		t.Fatalf("the view of %v in %s is wrong: %v", layers, language, err)
	}
}

// heapGrowth returns the live heap after one view per language, and after every view in every language.
func heapGrowth(t testing.TB, service *library.Service, key string) (few, all float64) {
	read := func(combinations int) float64 {
		for _, language := range rulesettest.Languages {
			from := source(t, service, key)
			for combination := range combinations {
				readView(t, from, combination, language)
			}
		}
		defer runtime.KeepAlive(service)
		return liveHeap()
	}
	return read(1), read(allCombinations)
}

// The ruleset is small, so keeping even 100 bytes for each view would double the heap.
func TestViewsShareTheBase(t *testing.T) {
	service := open(t, dbtest.Open(t, dbtest.SQLite(t)))
	store(t.Context(), t, service, rulesettest.Pack(rulesettest.Generate(t, "small", rulesettest.Size{Entries: 5, Rules: 5})))
	few, all := heapGrowth(t, service, "small")
	t.Logf("live heap: %.1f MB with one view per language, %.1f MB after all", few/megabyte, all/megabyte)
	require.Less(t, all, 2*few)
}

func realSize(b testing.TB, key string) []byte {
	files := rulesettest.Generate(b, key, rulesettest.RealSize)
	catalogs := 0
	for _, file := range files[1 : 1+rulesettest.Catalogs] {
		catalogs += len(file.Data)
	}
	require.GreaterOrEqual(b, len(files[0].Data), 400_000)
	require.GreaterOrEqual(b, catalogs, 7_000_000)
	require.GreaterOrEqual(b, len(files[1+rulesettest.Catalogs].Data), 2_000_000)
	return rulesettest.Pack(files)
}

// BenchmarkRealSize imports rulesets into SQLite, then loads them as a restarted server would.
func BenchmarkRealSize(b *testing.B) {
	for _, count := range []int{1, 10} {
		b.Run(fmt.Sprintf("rulesets=%d", count), func(b *testing.B) {
			var importing, loading time.Duration
			var heap float64
			for b.Loop() {
				database := dbtest.Open(b, dbtest.SQLite(b))
				writer := open(b, database)
				for i := range count {
					data := realSize(b, fmt.Sprint("r", i))
					importing += timed(func() { store(b.Context(), b, writer, data) })
				}
				before, reader := liveHeap(), open(b, database)
				for i := range count {
					loading += timed(func() { source(b, reader, fmt.Sprint("r", i)) })
				}
				heap = liveHeap() - before
				runtime.KeepAlive(writer)
				runtime.KeepAlive(reader)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(importing.Seconds()/float64(b.N), "import-s")
			b.ReportMetric(loading.Seconds()/float64(b.N), "load-s")
			b.ReportMetric(heap/megabyte, "live-MB")
		})
	}
}

// BenchmarkAllViews reads all 4,096 choices of layers in 11 languages, at real size.
func BenchmarkAllViews(b *testing.B) {
	database := dbtest.Open(b, dbtest.SQLite(b))
	store(b.Context(), b, open(b, database), realSize(b, "large"))
	var few, all float64
	for b.Loop() {
		few, all = heapGrowth(b, open(b, database), "large")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*allCombinations*len(rulesettest.Languages)), "µs/view")
	b.ReportMetric(few/megabyte, "one-view-MB")
	b.ReportMetric(all/megabyte, "all-views-MB")
	b.ReportMetric(all/few, "growth")
	require.Less(b, all, 2*few)
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}
