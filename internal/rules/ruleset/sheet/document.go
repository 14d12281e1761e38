package sheet

import (
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// Limits of the format.
const (
	// MaxBytes bounds each of a character's two documents, written without whitespace.
	MaxBytes = 65536

	maxRows       = 500
	maxMarks      = 64
	maxLiveNumber = 1_000_000
)

// The codes of a document's problems.
const (
	CodeInvalid  = "SHEET_INVALID"
	CodeTooLarge = "SHEET_TOO_LARGE"
)

// Character is the two documents kept for one character. They stay JSON, so
// that keys unknown here, and the order of all keys, survive.
type Character struct {
	// Document is the sheet: its layout number "v", and its "build".
	Document *jsondoc.Value `json:"sheet"`
	// Live is what changes in play. Nil stands for an empty object.
	Live *jsondoc.Value `json:"live"`
}

// Layout returns the layout version that the document is written in.
func (c Character) Layout() int { return int(numberOr(c.Document.Get("v"), 0)) }

// CheckDocument returns the reasons why a value is not a sheet. It needs no
// layout: unknown ids and values out of range are allowed.
func CheckDocument(document *jsondoc.Value) []shape.Problem {
	root, report := shape.Read(document, CodeInvalid)
	if !fits(root.Required()) {
		return report.Problems
	}
	root.Key("v").Required().IntOr(1, 1, maxInteger)
	build := root.Key("build").Required()
	for _, key := range []string{"abilities", "bonuses"} {
		eachMember(build.Key(key), func(n shape.Node) { ruletext.Number(n, 0) })
	}
	for _, key := range []string{"skills", "saves"} {
		eachMember(build.Key(key), func(n shape.Node) { n.Text(0, ruletext.MaxSID) })
	}
	checkScalars(build.Key("fields"))
	eachMember(build.Key("lists"), func(list shape.Node) {
		for _, row := range list.Items(0, maxRows) {
			checkScalars(row)
		}
	})
	return report.Problems
}

// CheckLive returns the reasons why a value is not a character's live state.
func CheckLive(live *jsondoc.Value) []shape.Problem {
	root, report := shape.Read(live, CodeInvalid)
	if !fits(root) {
		return report.Problems
	}
	eachMember(root.Key("pools"), func(pool shape.Node) {
		checkLiveNumber(pool.Key("value").Required())
		checkLiveNumber(pool.Key("temp"))
	})
	eachMember(root.Key("tracks"), checkLiveNumber)
	eachMember(root.Key("wounds"), func(wound shape.Node) {
		shape.Each(wound.Key("marks"), 0, maxMarks, func(mark shape.Node) string { return mark.Text(0, ruletext.MaxSID) })
		checkLiveNumber(wound.Key("overflow"))
	})
	for _, condition := range root.Key("conditions").Items(0, shape.Unbounded) {
		condition.Expect(jsondoc.String)
	}
	for _, key := range []string{"states", "text"} {
		eachMember(root.Key(key), func(n shape.Node) { n.Text(0, ruletext.MaxScalar) })
	}
	return report.Problems
}

func fits(root shape.Node) bool {
	size := sizeOf(root.Value)
	if size > MaxBytes {
		root.FailCodef(CodeTooLarge, "is %d bytes; the format allows %d", size, MaxBytes)
	}
	return size <= MaxBytes
}

func sizeOf(document *jsondoc.Value) int { return len(jsondoc.Compact.Append(nil, document)) }

func eachMember(object shape.Node, check func(shape.Node)) {
	for _, member := range object.Members() {
		check(member)
	}
}

func checkScalars(object shape.Node) { eachMember(object, func(n shape.Node) { ruletext.Scalar(n) }) }
func checkLiveNumber(n shape.Node)   { n.IntOr(0, -maxLiveNumber, maxLiveNumber) }
