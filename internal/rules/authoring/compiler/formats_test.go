package compiler_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
	"go.yaml.in/yaml/v4"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
)

// foe is a definition that every format can hold.
type foe struct {
	ID    string   `json:"id" yaml:"id"`
	Name  string   `json:"name,omitempty" yaml:"name,omitempty"`
	Boss  bool     `json:"boss" yaml:"boss"`
	Stats stats    `json:"stats" yaml:"stats"`
	Tags  []string `json:"tags,omitempty" yaml:"tags,omitempty"`
	Drops []drop   `json:"drops,omitempty" yaml:"drops,omitempty"`
}

type stats struct {
	HP    int     `json:"hp" yaml:"hp"`
	Speed float64 `json:"speed" yaml:"speed"`
}

type drop struct {
	Item  string `json:"item" yaml:"item"`
	Count int    `json:"count" yaml:"count"`
}

var awkwardTexts = []string{
	"Wolf", "no", "NO", "null", "true", "007", "1-2", "1,5", "12", "2024-01-02", "a, b; c", `5" nail`, `"quoted"`, "two\nlines", " padded ",
	"#1", "=1+1", "é狼😀", "<&>", "a: b", "- x", "tab\there", "_x0041", "id",
}

func randomFoes(random *rand.Rand, count int) []foe {
	text := func() string { return awkwardTexts[random.IntN(len(awkwardTexts))] }
	all := make([]foe, count)
	for i := range all {
		f := foe{ID: fmt.Sprint("f", i), Boss: random.IntN(2) == 0}
		f.Stats = stats{random.IntN(2000) - 1000, float64(random.IntN(100_000)-50_000) / 100}
		if random.IntN(5) > 0 {
			f.Name = text()
		}
		for range random.IntN(3) {
			f.Tags = append(f.Tags, strings.TrimSpace(text()))
		}
		for range random.IntN(3) {
			f.Drops = append(f.Drops, drop{text(), random.IntN(9)})
		}
		all[i] = f
	}
	return all
}

func rowsOf(all []foe) [][]any {
	rows := [][]any{
		{"id", "name", "boss", "stats.hp", "stats.speed", "tags[]", "drops[0].item", "drops[0].count", "drops[1].item", "drops[1].count"},
	}
	for _, f := range all {
		row := []any{f.ID, f.Name, f.Boss, f.Stats.HP, f.Stats.Speed, strings.Join(f.Tags, "|")}
		for _, d := range f.Drops {
			row = append(row, d.Item, d.Count)
		}
		rows = append(rows, row)
	}
	return rows
}

func asSeparated(t testing.TB, all []foe, separator rune) string {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma, writer.UseCRLF = separator, separator == ';'
	for _, row := range rowsOf(all) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = fmt.Sprint(cell)
			if _, isFraction := cell.(float64); isFraction && separator == ';' {
				cells[i] = strings.Replace(cells[i], ".", ",", 1)
			}
		}
		require.NoError(t, writer.Write(cells))
	}
	writer.Flush()
	return text.String()
}

func asWorkbook(t testing.TB, all []foe) string {
	book := excelize.NewFile()
	for i, row := range rowsOf(all) {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.String()
}

// gameIn writes the definitions as a file with that name.
func gameIn(t testing.TB, name string, all []foe) folder {
	var data []byte
	var err error
	columns := `, "columns": {"name": "text", "tags": "text", "drops[0].item": "text", "drops[1].item": "text"}`
	switch name {
	case "foes.json":
		data, err = json.Marshal(all)
		columns = ""
	case "foes.yaml":
		data, err = yaml.Dump(all)
		columns = ""
	case "foes.xlsx":
		data = []byte(asWorkbook(t, all))
	default:
		data = []byte(asSeparated(t, all, map[string]rune{"foes.csv": ',', "semicolons.csv": ';', "foes.tsv": '\t'}[name]))
	}
	require.NoError(t, err)
	return listing(fmt.Sprintf(`{"kind": "foes", "sourcePath": %q, "idKey": "id"%s}`, name, columns), folder{name: string(data)})
}

func TestEveryFormatGivesOneRevision(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 18))
		all := randomFoes(random, 1+random.IntN(40))
		want := gameIn(t, "foes.json", all).compile(t).Snapshot
		for _, name := range []string{"foes.yaml", "foes.csv", "semicolons.csv", "foes.tsv", "foes.xlsx"} {
			got := gameIn(t, name, all).compile(t)
			require.NotNil(t, got.Snapshot, "seed %d, %s: %v", seed, name, got.Diagnostics)
			require.Equal(t, foes(want), foes(got.Snapshot), "seed %d, %s", seed, name)
			require.Equal(t, want.Manifest.Revision, got.Snapshot.Manifest.Revision)
		}
	}
}

// cost is what compiling one game has taken so far.
type cost struct {
	files folder
	time  time.Duration
	bytes uint64
}

func (c *cost) measure(b *testing.B) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	result := c.files.compileWith(b, compiler.Options{Limits: compiler.Limits{FileBytes: 64 << 20}})
	c.time += time.Since(start)
	runtime.ReadMemStats(&after)
	c.bytes += after.TotalAlloc - before.TotalAlloc
	require.NotNil(b, result.Snapshot, result.Diagnostics)
}

// BenchmarkTable compares a table of 100,000 rows with the same data in JSON, and with a tenth of its rows.
func BenchmarkTable(b *testing.B) {
	all := randomFoes(rand.New(rand.NewPCG(1, 18)), 100_000)
	for _, name := range []string{"foes.csv", "foes.xlsx"} {
		b.Run(name, func(b *testing.B) {
			table, asJSON := &cost{files: gameIn(b, name, all)}, &cost{files: gameIn(b, "foes.json", all)}
			tenth := &cost{files: gameIn(b, name, all[:len(all)/10])}
			for b.Loop() {
				for _, c := range []*cost{table, asJSON, tenth} {
					c.measure(b)
				}
			}
			b.ReportMetric(table.time.Seconds()/asJSON.time.Seconds(), "time/json")
			b.ReportMetric(table.time.Seconds()/tenth.time.Seconds(), "time/tenth")
			b.ReportMetric(float64(table.bytes)/float64(tenth.bytes), "bytes/tenth")
		})
	}
}
