// Package charges says what each computed field of the main API costs, in units
// of budget.Work. A unit is about 25 nanoseconds of one processor.
//
// A field that has a resolver or arguments needs a row in the table, and a test
// fails without one. Any other field needs a row if its work grows faster than
// its value, because the value's size is charged anyway, as bytes and fields.
package charges

// Charge is what a field costs before it runs.
type Charge struct {
	Units int
	// Queued fields run a few at a time in one response. So a query's aliases take neither every processor
	// nor every connection to the database, and most of them have not begun when the response is stopped.
	Queued bool
}

// Worker is a value that knows what it cost to make. A field that returns one is charged that too.
type Worker interface{ Work() int }

var (
	// lookup is for a field that finds something in memory, in a time that does not depend on the content or the caller.
	lookup = Charge{}
	// stored is for a field that runs a few statements on the database.
	stored = fixed(4000)
	// batched is for a field whose objects wait for each other, to be read in one statement.
	batched = Charge{Units: 200}
	// counted is for a field whose work varies: its value is a Worker, or its code calls request.Charge.
	counted = fixed(20)
)

// fixed is for a field whose work is about the same each time.
func fixed(units int) Charge { return Charge{Units: units, Queued: true} }

// Of returns the charge of a field, and false if the table has none.
func Of(typeName, field string) (Charge, bool) {
	charge, found := table[typeName][field]
	return charge, found
}

// WorkOf returns what a field's value cost to make, beyond the field's Charge.
func WorkOf(value any) int {
	if worker, ok := value.(Worker); ok {
		return worker.Work()
	}
	return 0
}
