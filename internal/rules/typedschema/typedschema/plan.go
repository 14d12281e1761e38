package typedschema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// action is what answers a field.
type action uint8

const (
	readCell action = iota
	readTypeName
	readID
	readJSON
	readCursor
	readAssetURL
	// readSame selects from the parent again, as an edge's node and a page's pageInfo do.
	readSame
	readRows
	readTotal
	readHasNext
	readHasPrevious
	readStartCursor
	readEndCursor
	readRevision
	readSchema
	findType
	findByKey
	findByID
	listAll
	listReferrers
)

type coordinate struct{ typeName, field string }

type binding struct {
	action action
	slot   int
	table  *table
}

func baseBindings() map[coordinate]binding {
	return map[coordinate]binding{
		{"Query", "_revision"}:          {action: readRevision},
		{"Query", "node"}:               {action: findByID},
		{"Query", "__schema"}:           {action: readSchema},
		{"Query", "__type"}:             {action: findType},
		{"PageInfo", "hasNextPage"}:     {action: readHasNext},
		{"PageInfo", "hasPreviousPage"}: {action: readHasPrevious},
		{"PageInfo", "startCursor"}:     {action: readStartCursor},
		{"PageInfo", "endCursor"}:       {action: readEndCursor},
	}
}

// plan is an operation with its fragments expanded, its directives applied and its fields merged.
type plan struct {
	root *selection
	// work is what planning cost, which also measures the plan's size.
	work int
}

// selection is what to write for an object of one type.
type selection struct {
	typeName string
	steps    []*step
}

// step writes one key of the response.
type step struct {
	binding
	// label is the encoded key, with its colon.
	label      string
	field      *ast.Field
	definition *ast.FieldDefinition
	// selection is set for an object type, and byType for an interface.
	selection *selection
	byType    map[string]*selection
}

// planKey includes the Boolean variables, since @skip and @include shape the plan.
type planKey struct{ query, operation, booleans string }

// What planning one selection costs, and what the plan then keeps of it.
const (
	planningWork  = 100
	planningBytes = 256
)

func weighPlan(key planKey, p *plan) int {
	// A plan keeps its parsed document alive, which is many times the size of the text.
	const documentBytes = 32
	return len(key.query)*documentBytes + p.work/planningWork*planningBytes
}

func (r *run) plan() *plan {
	operation := r.request.Operation
	key := planKey{query: r.request.Query, operation: operation.Name}
	var booleans strings.Builder
	for _, variable := range operation.VariableDefinitions {
		if variable.Type.NamedType == "Boolean" {
			booleans.WriteString(strconv.FormatBool(r.variables[variable.Variable].IsTrue()))
		}
	}
	key.booleans = booleans.String()
	if cached, ok := plans.Get(r.schema.snapshot, key); ok {
		r.charge(cached.work)
		return cached
	}
	p := &planner{run: r, planned: map[string]*selection{}, numbers: map[*ast.Field]int{}}
	before := r.work.used
	made := &plan{root: p.selection(r.schema.ast.Query, []*ast.Field{{SelectionSet: operation.SelectionSet}})}
	made.work = r.work.used - before
	if r.fatal == nil {
		plans.Add(r.schema.snapshot, key, made)
	}
	return made
}

type planner struct {
	*run
	// planned shares the selection of the same fields on the same type, so a
	// fragment is planned once however often it is spread.
	planned map[string]*selection
	numbers map[*ast.Field]int
}

// selection merges what several fields of one response key select on an object type.
func (p *planner) selection(object *ast.Definition, parents []*ast.Field) *selection {
	identity := p.identify(object, parents)
	if known := p.planned[identity]; known != nil {
		return known
	}
	c := collector{planner: p, object: object, fields: map[string][]*ast.Field{}, spread: map[string]bool{}}
	for _, parent := range parents {
		c.collect(parent.SelectionSet)
	}
	made := &selection{typeName: object.Name}
	for _, alias := range c.aliases {
		made.steps = append(made.steps, p.step(object, c.fields[alias]))
	}
	p.planned[identity] = made
	return made
}

func (p *planner) identify(object *ast.Definition, fields []*ast.Field) string {
	identity := []byte(object.Name)
	for _, f := range fields {
		if p.numbers[f] == 0 {
			p.numbers[f] = len(p.numbers) + 1
		}
		identity = strconv.AppendInt(append(identity, ' '), int64(p.numbers[f]), 10)
	}
	p.charge(len(fields))
	return string(identity)
}

func (p *planner) step(object *ast.Definition, fields []*ast.Field) *step {
	f := fields[0]
	s := &step{field: f, label: string(jsondoc.Compact.AppendString(nil, f.Alias)) + ":"}
	if f.Name == "__typename" {
		s.action, s.definition = readTypeName, f.Definition
		return s
	}
	s.binding, s.definition = p.schema.bindings[coordinate{object.Name, f.Name}], object.Fields.ForName(f.Name)
	switch result := p.schema.ast.Types[s.definition.Type.Name()]; result.Kind {
	case ast.Object:
		s.selection = p.selection(result, fields)
	case ast.Interface:
		s.byType = map[string]*selection{}
		for _, possible := range objectTypes(p.schema.ast, result) {
			if p.charge(planningWork) {
				s.byType[possible.Name] = p.selection(possible, fields)
			}
		}
	}
	return s
}

// collector is CollectFields of the specification.
type collector struct {
	*planner
	object  *ast.Definition
	aliases []string
	fields  map[string][]*ast.Field
	spread  map[string]bool
}

func (c *collector) collect(set ast.SelectionSet) {
	for _, item := range set {
		if !c.charge(planningWork) {
			return
		}
		switch item := item.(type) {
		case *ast.Field:
			if c.includes(item.Directives) {
				if c.fields[item.Alias] == nil {
					c.aliases = append(c.aliases, item.Alias)
				}
				c.fields[item.Alias] = append(c.fields[item.Alias], item)
			}
		case *ast.InlineFragment:
			if c.includes(item.Directives) && c.applies(item.TypeCondition) {
				c.collect(item.SelectionSet)
			}
		case *ast.FragmentSpread:
			if c.includes(item.Directives) && !c.spread[item.Name] && c.applies(item.Definition.TypeCondition) {
				c.spread[item.Name] = true
				c.collect(item.Definition.SelectionSet)
			}
		}
	}
}

func (c *collector) applies(condition string) bool {
	return condition == "" || condition == c.object.Name || slices.Contains(c.object.Interfaces, condition)
}

func (c *collector) includes(directives ast.DirectiveList) bool {
	holds := func(d *ast.Directive) bool { return c.literal(d.Arguments.ForName("if").Value).IsTrue() }
	skip, include := directives.ForName("skip"), directives.ForName("include")
	return (skip == nil || !holds(skip)) && (include == nil || holds(include))
}
