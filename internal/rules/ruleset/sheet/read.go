package sheet

import (
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// maxInteger keeps the whole numbers of a layout within GraphQL's Int.
const maxInteger = math.MaxInt32

// reader builds a Layout. An element may name one that is declared after it,
// so whatever looks at another element waits in checks.
type reader struct {
	*Layout
	checks []func()
	// reachChecks follow references, so they wait until all of those are sound.
	reachChecks []func(*dependencies)
	nodes       map[element]shape.Node
}

// Read reads the layout from the root of a ruleset whose comments have been
// removed: all of "sheet", and what "resolution" says about modifiers. Faults go
// to the root's report, and a layout that has any must not be evaluated.
func Read(root shape.Node) *Layout {
	r := &reader{Layout: &Layout{positions: map[element]int{}}, nodes: map[element]shape.Node{}}
	errorsBefore := root.Report().Errors()
	sheet := root.Key("sheet").Required()
	r.readResolution(root.Key("resolution").Required())
	r.readBuild(sheet)
	r.readLive(sheet.Key("live"))
	for _, check := range r.checks {
		check()
	}
	if root.Report().Errors() == errorsBefore {
		r.checkDependencies()
	}
	r.readMigrations(sheet.Key("migrations"))
	return r.Layout
}

func (r *reader) later(check func()) { r.checks = append(r.checks, check) }

func (r *reader) readResolution(n shape.Node) {
	r.modifier = readAbilityModifier(n.Key("abilityModifier").Required())
	bonus := n.Key("proficiency").Key("bonus").Required()
	r.proficiency = r.optionalRef(bonus)
	r.forbid(bonus, r.proficiency, readsSkill|readsLive)
	r.Tiers = elements(r, kindTier, n.Key("proficiencyTiers").Required().Items(1, 12), readTier)
}

func (r *reader) readBuild(n shape.Node) {
	r.Version = n.Key("version").Required().IntOr(1, 1, maxInteger)
	// Only Violations reads the range of bonuses, so one that cannot be read is no fault and sets no bound.
	bonuses := n.Value.Get("bonusRange")
	r.minBonus, r.maxBonus = numberOr(bonuses.Get("min"), -math.MaxFloat64), numberOr(bonuses.Get("max"), math.MaxFloat64)
	r.Sections = elements(r, kindSection, n.Key("sections").Items(0, 20), r.readSection)
	r.Abilities = elements(r, kindAbility, n.Key("abilities").Items(0, 20), r.readAbility)
	r.Skills = elements(r, kindSkill, n.Key("skills").Items(0, 120), r.readSkill)
	r.Saves = elements(r, kindSave, n.Key("saves").Items(0, 40), r.readSkill)
	r.Fields = elements(r, kindField, n.Key("fields").Items(0, 240), r.readField)
	r.Derived = elements(r, kindDerived, n.Key("derived").Items(0, 800), r.readDerived)
	r.Lists = elements(r, kindList, n.Key("lists").Items(0, 20), r.readList)
}

// sharesIDsWith pairs the kinds whose ids must differ, the one read later first.
var sharesIDsWith = map[elementKind]elementKind{kindSave: kindSkill, kindDerived: kindField, kindTrack: kindPool}

// elements reads one list of the layout and records where each id stands in it.
func elements[T any](r *reader, kind elementKind, items []shape.Node, read func(shape.Node, Named) T) []T {
	list := make([]T, len(items))
	for i, item := range ruletext.Unique(items) {
		name := readNamed(item)
		if other := sharesIDsWith[kind]; r.has(other, name.ID) {
			item.Key("id").Failf("%q is already the id of a %s", name.ID, other)
		}
		if name.ID != "" && !r.has(kind, name.ID) {
			r.positions[element{kind, name.ID}] = i
			r.nodes[element{kind, name.ID}] = item
		}
		list[i] = read(item, name)
	}
	return list
}

func readNamed(n shape.Node) Named { return Named{ID: ruletext.IDOf(n), Label: ruletext.LabelOf(n)} }

// idOf reads the id of another element, which the layout must have.
func (r *reader) idOf(kind elementKind, n shape.Node) string {
	id := ruletext.SID(n)
	r.later(func() { r.mustHave(kind, id, n) })
	return id
}

func (r *reader) mustHave(kind elementKind, id string, at shape.Node) bool {
	if id != "" && !r.has(kind, id) {
		at.Failf("the sheet has no %s %.80q%s", kind, id, shape.Suggest(id, r.ids(kind)))
	}
	return r.has(kind, id)
}

func (r *reader) ids(kind elementKind) []string {
	var ids []string
	for e := range r.positions {
		if e.kind == kind {
			ids = append(ids, e.id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (r *reader) sectionOf(n shape.Node) string { return r.idOf(kindSection, n.Key("section")) }

func readTier(n shape.Node, name Named) Tier {
	return Tier{
		Named:      name,
		Multiplier: n.Key("multiplier").FloatOr(0, 0, 10),
		Flat:       n.Key("flat").FloatOr(0, -50, 50),
		Round:      readRounding(n.Key("round")),
	}
}

func (r *reader) readSection(n shape.Node, name Named) Section {
	return Section{Named: name, untrained: r.readUntrained(n.Key("untrained"))}
}

func (r *reader) readAbility(n shape.Node, name Named) Ability {
	ability := Ability{
		Named:   name,
		Short:   ruletext.Label(n.Key("short")),
		Section: r.sectionOf(n),
		Min:     n.Key("min").Required().IntOr(-maxInteger, -maxInteger, maxInteger),
		value:   shape.Each(n.Key("value"), 1, 8, r.readRef),
	}
	ability.Max = n.Key("max").Required().IntOr(maxInteger, ability.Min, maxInteger)
	ability.Default = n.Key("default").Required().IntOr(ability.Min, ability.Min, ability.Max)
	for i := range ability.value {
		r.forbid(n.Key("value"), &ability.value[i], readsComputedScore)
	}
	return ability
}

func (r *reader) readSkill(n shape.Node, name Named) Skill {
	skill := Skill{
		Named:     name,
		Ability:   r.idOf(kindAbility, n.Key("ability")),
		Section:   r.sectionOf(n),
		limit:     r.optionalRef(n.Key("cap")),
		untrained: r.readUntrained(n.Key("untrained")),
	}
	r.forbid(n.Key("cap"), skill.limit, readsSkill)
	return skill
}

func (r *reader) readUntrained(n shape.Node) *untrained {
	switch {
	case !n.Present():
		return nil
	case n.Value.Str() != "":
		// These change how the game rolls, not the modifier.
		shape.Word(n, "", "normal", "harder", "refuse")
		return &untrained{}
	}
	ruletext.OneKey(n, "by", "add")
	return &untrained{by: n.Key("by").FloatOr(0, -20, 20), add: r.optionalRef(n.Key("add"))}
}

func (r *reader) readList(n shape.Node, name Named) List {
	list := List{
		Named:    name,
		Section:  r.sectionOf(n),
		MaxItems: n.Key("maxItems").Required().IntOr(1, 1, maxRows),
		HideWhen: r.readHideWhen(n),
	}
	columns := ruletext.Unique(n.Key("columns").Required().Items(1, 24))
	for _, column := range columns {
		list.Columns = append(list.Columns, readColumn(column))
	}
	for i, column := range columns {
		if list.Columns[i].Type == Number {
			list.Columns[i].Sum = shape.Each(column.Key("sum"), 1, 6, func(id shape.Node) string { return list.addendOf(id, columns[i:]) })
		}
	}
	return list
}

// addendOf reads a column that a sum adds. Sums are computed from left to right
// on every read, so one that added a sum still to come would change each time.
func (l *List) addendOf(n shape.Node, toCome []shape.Node) string {
	id := l.columnOf(n, Number)
	if slices.ContainsFunc(toCome, func(c shape.Node) bool { return c.Value.Get("id").Str() == id && c.Value.Get("sum") != nil }) {
		n.Failf("%q is itself a sum, so it must be declared before the column that adds it", id)
	}
	return id
}

// columnOf reads the id of a column, which must be of one of the types if any is given.
func (l *List) columnOf(n shape.Node, types ...FieldType) string {
	id := ruletext.SID(n)
	if column := l.Column(id); column != nil {
		column.mustBe(n, types...)
	} else if id != "" {
		n.Failf("the list %q has no column %.80q", l.ID, id)
	}
	return id
}
