package kindschema

import "github.com/santhosh-tekuri/jsonschema/v6"

// budget ends a validation that would take exponential time, as forty nested
// allOf of two $ref each would. The validator cannot be cancelled, so the
// budget hooks into every subschema and unwinds the stack when it is spent.
type budget struct{ steps int }

func newBudget(bundleBytes int) *budget {
	const floor, perByte = 500_000, 10
	return &budget{floor + perByte*bundleBytes}
}

func (b *budget) attach(compiler *jsonschema.Compiler) {
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL:     "lorekeep:///budget",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) { return b, nil },
	})
}

// Validate implements jsonschema.SchemaExt.
func (b *budget) Validate(*jsonschema.ValidatorContext, any) {
	if b.steps--; b.steps < 0 {
		panic(b)
	}
}

// within reports whether work finished before the budget was spent.
func (b *budget) within(work func()) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != b {
			panic(cause)
		}
	}()
	work()
	return true
}
