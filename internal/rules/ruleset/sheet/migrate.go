package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Outcome says what a step did with the value that it found.
type Outcome string

// The outcomes.
const (
	// Written means that the value reached its target.
	Written Outcome = "WRITTEN"
	// TargetTaken means that the target already had a value, and keeps it.
	TargetTaken Outcome = "TARGET_TAKEN"
	// Dropped means that a live value did not suit its target's kind of track, and is gone.
	Dropped Outcome = "DROPPED"
)

// PlacedStep is a step with its position among the migrations.
type PlacedStep struct {
	Step
	// FromLayout is the "from" of its migration, and Index its position there, from 0.
	FromLayout, Index int
}

// Effect is what one step did to one character.
type Effect struct {
	Step    PlacedStep
	Outcome Outcome
	// Target is the id that the value was meant for.
	Target string
	// Value is the value that the step moved or set, and Text what a route chose its target by.
	Value *jsondoc.Value
	Text  *string
	// FellToElse reports that no single case of a route or routeLive applied.
	FellToElse bool
}

// Steps returns every step of the layout's migrations, in running order.
func (l *Layout) Steps() []PlacedStep {
	var steps []PlacedStep
	for _, migration := range l.Migrations {
		for i, step := range migration.Steps {
			steps = append(steps, PlacedStep{step, migration.From, i})
		}
	}
	return steps
}

// migrator holds the copy of a character that steps change.
type migrator struct {
	layout      *Layout
	build, live *jsondoc.Value
	// migrated evaluates the build once its own steps have run.
	migrated *evaluator
	effects  []Effect
}

// Migrate returns a character as it reads under this layout, with the effects
// of the steps that found something to do. Both documents must have passed their checks.
func (l *Layout) Migrate(stored Character) (Character, []Effect) {
	read := Character{Document: stored.Document.Clone(), Live: stored.Live.Clone()}
	if read.Live == nil {
		read.Live = jsondoc.NewObject()
	}
	m := &migrator{layout: l, build: read.Document.Get("build"), live: read.Live}
	steps := l.Steps()
	if version := stored.Layout(); version < l.Version {
		m.run(steps, func(step PlacedStep) bool { return !isLive(step) && step.FromLayout >= version })
		read.Document.Set("v", jsondoc.NewInt(int64(l.Version)))
	}
	m.totalColumns()
	// Live state has no version of its own, so its steps run on every read.
	m.migrated = newEvaluator(l, Character{Document: read.Document})
	m.run(steps, isLive)
	return read, m.effects
}

func isLive(step PlacedStep) bool {
	_, is := step.Step.(*routeLive)
	return is
}

func (m *migrator) run(steps []PlacedStep, due func(PlacedStep) bool) {
	for _, step := range steps {
		if !due(step) {
			continue
		}
		if effect := step.apply(m); effect.Outcome != "" {
			effect.Step = step
			m.effects = append(m.effects, effect)
		}
	}
}

// put writes a value under an id of one of a document's maps, unless the id is taken.
func put(document *jsondoc.Value, mapKey, id string, value *jsondoc.Value) Outcome {
	if document.Get(mapKey).Get(id) != nil {
		return TargetTaken
	}
	if document.Get(mapKey) == nil {
		document.Set(mapKey, jsondoc.NewObject())
	}
	document.Get(mapKey).Set(id, value)
	return Written
}

// take removes and returns the value under an id of one of a document's maps.
func take(document *jsondoc.Value, mapKey, id string) *jsondoc.Value {
	value := document.Get(mapKey).Get(id)
	if value != nil {
		document.Get(mapKey).Delete(id)
	}
	return value
}

// buildMaps lists the maps of a build that hold each kind of id.
var buildMaps = map[elementKind][]string{
	kindAbility: {"abilities"}, kindSkill: {"skills", "bonuses"}, kindSave: {"saves", "bonuses"}, kindField: {"fields"},
}

func (s *rename) Kind() string   { return "rename" }
func (s *rename) String() string { return fmt.Sprintf("rename %s %s to %s", s.kind, s.from, s.to) }

func (s *rename) apply(m *migrator) Effect {
	effect := Effect{Target: s.to}
	for _, mapKey := range buildMaps[s.kind] {
		if value := m.build.Get(mapKey).Get(s.from); value != nil {
			if outcome := put(m.build, mapKey, s.to, value); effect.Outcome != Written {
				effect.Outcome, effect.Value = outcome, value
			}
		}
	}
	return effect
}

func (s *route) Kind() string   { return "route" }
func (s *route) String() string { return fmt.Sprintf("route field %s by %s", s.source, s.by) }

func (s *route) apply(m *migrator) Effect {
	fields := m.build.Get("fields")
	value := fields.Get(s.source)
	if value == nil {
		value = s.fallback
	}
	if value == nil {
		return Effect{}
	}
	by := fields.Get(s.by).Str()
	text := fold(by)
	var matches []string
	for _, c := range s.cases {
		if slices.ContainsFunc(c.words, func(word string) bool { return hasWord(text, fold(word)) }) {
			matches = append(matches, c.to)
		}
	}
	effect := choose(matches, s.otherwise)
	effect.Outcome, effect.Value, effect.Text = put(m.build, "fields", effect.Target, value), value, &by
	return effect
}

// choose picks the only match. One value cannot be split, so several matches count as no match.
func choose(matches []string, otherwise string) Effect {
	if len(matches) == 1 {
		return Effect{Target: matches[0]}
	}
	return Effect{Target: otherwise, FellToElse: true}
}

func (s *routeLive) Kind() string   { return "routeLive" }
func (s *routeLive) String() string { return fmt.Sprintf("route live %s %s", s.kind, s.from) }

func (s *routeLive) apply(m *migrator) (effect Effect) {
	mapKey := "pools"
	if s.kind == kindTrack {
		var otherShape string
		mapKey, otherShape = "tracks", "wounds"
		if m.layout.track(s.otherwise).IsWound() {
			mapKey, otherShape = otherShape, mapKey
		}
		if lost := take(m.live, otherShape, s.from); lost != nil {
			effect = Effect{Outcome: Dropped, Target: s.otherwise, Value: lost}
			if len(m.live.Get(otherShape).Members) == 0 {
				m.live.Delete(otherShape)
			}
		}
	}
	if value := take(m.live, mapKey, s.from); value != nil {
		shown := slices.DeleteFunc(slices.Clone(s.cases), func(id string) bool { return !m.migrated.shows(s.kind, id) })
		effect = choose(shown, s.otherwise)
		effect.Outcome, effect.Value = put(m.live, mapKey, effect.Target, value), value
	}
	return effect
}

func (s *setColumn) Kind() string   { return "setColumn" }
func (s *setColumn) String() string { return fmt.Sprintf("set column %s of list %s", s.column, s.list) }

func (s *setColumn) apply(m *migrator) (effect Effect) {
	for _, row := range m.build.Get("lists").Get(s.list).Elements() {
		if !slices.ContainsFunc(s.where, func(match columnMatch) bool { return !match.holds(row) }) {
			row.Set(s.column, s.to)
			effect = Effect{Outcome: Written, Target: s.column, Value: s.to}
		}
	}
	return effect
}

func (c columnMatch) holds(row *jsondoc.Value) bool {
	cell := row.Get(c.column)
	return slices.ContainsFunc(c.values, func(value *jsondoc.Value) bool {
		if cell.Is(jsondoc.String) && value.Is(jsondoc.String) {
			return strings.EqualFold(strings.TrimFunc(cell.Text, isSpace), value.Text)
		}
		return sameScalar(value, cell)
	})
}

// totalColumns recomputes each column that is the sum of others.
func (m *migrator) totalColumns() {
	for i := range m.layout.Lists {
		list := &m.layout.Lists[i]
		for _, column := range list.Columns {
			if len(column.Sum) == 0 {
				continue
			}
			for _, row := range m.build.Get("lists").Get(list.ID).Elements() {
				row.Set(column.ID, newNumber(list.total(&column, row)))
			}
		}
	}
}

func (l *List) total(column *Field, row *jsondoc.Value) float64 {
	var total float64
	for _, id := range column.Sum {
		total += l.number(row, id)
	}
	total = clamp(finite(total), column.Min, column.Max)
	if column.Integer {
		return RoundDown.apply(total)
	}
	return total
}

// cell returns what a row holds in a column, or else the column's default, or nil.
func (l *List) cell(row *jsondoc.Value, column string) *jsondoc.Value {
	if cell := row.Get(column); cell != nil {
		return cell
	}
	return l.Column(column).Default
}

func (l *List) number(row *jsondoc.Value, column string) float64 {
	return numberOr(l.cell(row, column), 0)
}
