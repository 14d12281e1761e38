package kindschema

import (
	"fmt"
	"regexp/syntax"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// visitWork is what applying a subschema costs before any keyword, where comparing two values costs 1.
const visitWork = 50

// maxChain bounds the subschemas that lead to one another without entering the
// value. It bounds the validator's stack, and its search for cycles at each step.
const maxChain = 100

// budget keeps the work on schemas in proportion to the bundle's size: forty
// nested allOf of two $ref each would take exponential time. The validator
// cannot be cancelled, so each subschema is charged before it is applied, and
// the budget unwinds the stack when it is spent.
type budget struct {
	left int
	// unmetered holds the subschemas that were compiled since meter last ran.
	unmetered []*jsonschema.Schema
	// chains holds the length of the longest chain from each subschema.
	chains map[*jsonschema.Schema]int
}

func newBudget(bundleBytes int) *budget {
	const floor, perByte = 500_000, 10
	return &budget{left: visitWork * (floor + perByte*bundleBytes), chains: map[*jsonschema.Schema]int{}}
}

// refusal says why the budget ended the checking of all schemas.
type refusal string

func (b *budget) spend(work int) {
	b.left -= work
	if b.left < 0 {
		panic(refusal("takes too long to apply; simplify its nested allOf, anyOf, oneOf and $ref, or its long enums and patterns"))
	}
}

// within runs work, and returns why the budget stopped it, or "" if it finished.
func (b *budget) within(work func()) (refused refusal) {
	defer func() {
		cause := recover()
		refused, _ = cause.(refusal)
		if cause != nil && refused == "" {
			panic(cause)
		}
	}()
	work()
	return ""
}

// attach has the compiler show the budget each subschema that it compiles.
func (b *budget) attach(compiler *jsonschema.Compiler) {
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL: "lorekeep:///budget",
		Compile: func(context *jsonschema.CompilerContext, _ map[string]any) (jsonschema.SchemaExt, error) {
			// The compiler looks for each subschema among those before it.
			b.spend(len(b.unmetered) / 4)
			b.unmetered = append(b.unmetered, context.Enqueue(nil))
			return nil, nil
		},
	})
}

// meter makes each newly compiled subschema charge the budget, and refuses chains that are too long.
func (b *budget) meter() {
	for _, schema := range b.unmetered {
		b.chargeOnEntry(schema)
		if b.chain(schema, 0) > maxChain {
			panic(refusal(fmt.Sprintf("leads back to itself, or through more than %d subschemas, without entering a field or an item; "+
				"simplify its $ref, allOf, anyOf and oneOf", maxChain)))
		}
	}
	b.unmetered = nil
}

// chain returns the length of the longest chain from schema, or more than maxChain for a cycle.
func (b *budget) chain(schema *jsonschema.Schema, depth int) int {
	if length, known := b.chains[schema]; known || schema == nil {
		return length
	}
	b.chains[schema] = maxChain + 1
	if depth <= maxChain {
		longest := 0
		for _, next := range inPlace(schema) {
			longest = max(longest, b.chain(next, depth+1))
		}
		b.chains[schema] = 1 + longest
	}
	return b.chains[schema]
}

// inPlace lists the subschemas that apply to the same value as s. Some are nil.
func inPlace(s *jsonschema.Schema) []*jsonschema.Schema {
	next := []*jsonschema.Schema{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else}
	next = slices.Concat(next, s.AllOf, s.AnyOf, s.OneOf)
	if s.DynamicRef != nil {
		next = append(next, s.DynamicRef.Ref)
	}
	for _, dependent := range s.DependentSchemas {
		next = append(next, dependent)
	}
	for _, dependency := range s.Dependencies {
		if dependent, ok := dependency.(*jsonschema.Schema); ok {
			next = append(next, dependent)
		}
	}
	return next
}

// chargeOnEntry uses a schema's format as its hook, since extensions run last
// and are skipped on failure. The keywords that precede the format move behind
// the hook, so their failures arrive wrapped: see unwrap.
func (b *budget) chargeOnEntry(s *jsonschema.Schema) {
	cost := costOf(s)
	first := &jsonschema.Schema{
		DraftVersion: s.DraftVersion, Location: s.Location, Types: s.Types, Const: s.Const, Enum: s.Enum, Format: s.Format,
	}
	s.Types, s.Const, s.Enum = nil, nil, nil
	s.Format = &jsonschema.Format{Validate: func(v any) error {
		b.spend(cost.of(v))
		return first.Validate(v)
	}}
}

// cost is what a subschema's own keywords cost.
type cost struct {
	fixed int
	// pattern and keyPatterns are the sizes of the programs that read a string, and each key.
	pattern, keyPatterns int
	uniqueItems          bool
}

func costOf(s *jsonschema.Schema) cost {
	c := cost{fixed: visitWork + len(inPlace(s)) + len(s.Required), pattern: programSize(s.Pattern), uniqueItems: s.UniqueItems}
	if s.Const != nil {
		c.fixed += size(*s.Const)
	}
	if s.Enum != nil {
		c.fixed += size(s.Enum.Values)
	}
	for _, required := range s.DependentRequired {
		c.fixed += 1 + len(required)
	}
	for _, dependency := range s.Dependencies {
		required, _ := dependency.([]string)
		c.fixed += 1 + len(required)
	}
	for pattern := range s.PatternProperties {
		c.keyPatterns += programSize(pattern)
	}
	return c
}

func (c cost) of(value any) int {
	// Few of a program's instructions are live at any one byte.
	scan := func(text string, program int) int { return (1 + len(text)) * (1 + program) / 8 }
	work := c.fixed
	switch value := value.(type) {
	case string:
		work += scan(value, c.pattern)
	case []any:
		work += len(value)
		if c.uniqueItems {
			work += size(value)
		}
	case map[string]any:
		for key := range value {
			work += 1 + scan(key, c.keyPatterns)
		}
	}
	return work
}

// size is what comparing or hashing a whole value costs.
func size(value any) int {
	const bytesPerUnit = 64
	total := 1
	switch value := value.(type) {
	case string:
		total += len(value) / bytesPerUnit
	case []any:
		for _, item := range value {
			total += size(item)
		}
	case map[string]any:
		for key, member := range value {
			total += size(key) + size(member)
		}
	}
	return total
}

func programSize(pattern jsonschema.Regexp) int {
	if pattern == nil {
		return 0
	}
	// The validator has compiled the same text.
	parsed, _ := syntax.Parse(pattern.String(), syntax.Perl)
	program, _ := syntax.Compile(parsed.Simplify())
	return len(program.Inst)
}
