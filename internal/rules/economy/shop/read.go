package shop

import (
	"math"
	"math/big"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// The codes of this package's diagnostics.
const (
	codeInvalid      = "SHOP_INVALID"
	codeComputed     = "SHOP_COMPUTED_VALUE"
	codeUnknownRef   = "SHOP_UNKNOWN_REFERENCE"
	codeUnknownKey   = "SHOP_UNKNOWN_KEY"
	codeUnknownToken = "SHOP_UNKNOWN_TOKEN"
	codeDuplicateKey = "SHOP_DUPLICATE_KEY"
	codeSellAboveBuy = "SHOP_SELL_ABOVE_BUY"
	codeUntradable   = "SHOP_UNTRADABLE"
	codeNoEffect     = "SHOP_NO_EFFECT"
	codePromotionPay = "SHOP_PROMOTION_PROFIT"
)

const (
	// MaxKeyBytes bounds the keys under which state is stored.
	MaxKeyBytes = 128
	// MaxCount is the largest stock, limit or number of one item in an inventory.
	MaxCount = math.MaxInt32
	maxPrice = 1e15
	// maxDigits keeps exact arithmetic cheap. It fits any double that an editor prints.
	maxDigits = 40
)

// reader reads the parts of one definition.
type reader struct {
	definition *content.Definition
	items      *Items
	set        *Set
	// outerTables lists the keys of the loot tables that are being read, from the outermost in.
	outerTables []string
}

// Constant reports an error for a value that the game would compute for each player. The node that it returns is absent
// for such a value, and for null.
func Constant(n shape.Node) shape.Node {
	if n.Value.Get("_kind").Str() == "backed" {
		n.FailCodef(codeComputed, "is computed by the game, which a server cannot do; write a constant")
		n.Value = nil
	}
	return n.Nullable()
}

// ParseDecimal reads a decimal number exactly. It returns false for anything
// else, and for more than 40 digits.
func ParseDecimal(text string) (*big.Rat, bool) {
	if len(text) > maxDigits {
		return nil, false
	}
	number, err := decimal.NewFromString(text)
	if err != nil || number.Exponent() < -maxDigits || number.Exponent() > maxDigits {
		return nil, false
	}
	return number.Rat(), true
}

// FormatDecimal prints a number that ParseDecimal read, without needless zeros.
func FormatDecimal(number *big.Rat) string {
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}

// readNumber reads an exact number from least to most, or gives fallback.
func readNumber(n shape.Node, fallback *big.Rat, least, most int64) *big.Rat {
	n = Constant(n)
	if !n.Expect(jsondoc.Number) {
		return fallback
	}
	number, ok := ParseDecimal(n.Value.Text)
	switch {
	case !ok:
		n.Failf("is %.40s; write it with at most %d digits", n.Value.Text, maxDigits)
	case number.Cmp(whole(least)) < 0 || number.Cmp(whole(most)) > 0:
		n.Failf("is %s; it must be from %d to %d", n.Value.Text, least, most)
	default:
		return number
	}
	return fallback
}

func readPrice(n shape.Node) *big.Rat { return readNumber(n, zero, 0, maxPrice) }

func readCount(n shape.Node, fallback int) int { return Constant(n).IntOr(fallback, 0, MaxCount) }

func readString(n shape.Node) string { return Constant(n).TextOr("") }

// ValidKey reports whether state can be stored under a key.
func ValidKey(key string) bool {
	return key != "" && len(key) <= MaxKeyBytes && strings.ToValidUTF8(key, "") == key &&
		!strings.ContainsFunc(key, unicode.IsControl)
}

func checkKey(n shape.Node, key string) {
	if !ValidKey(key) {
		n.Failf("has the key %.40q; a key has 1 to %d bytes and no control characters", key, MaxKeyBytes)
	}
}

// readKey reads an optional key.
func readKey(n shape.Node, fallback string) string {
	key := readString(n)
	if key == "" {
		return fallback
	}
	checkKey(n, key)
	return key
}

func readTime(n shape.Node) time.Time {
	text := readString(n)
	if text == "" {
		return time.Time{}
	}
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil {
		n.Failf("is %.40q; write a time with its offset, like 2027-03-01T18:00:00Z", text)
	}
	return instant.UTC()
}

// readReference reads the key of a definition of some kind, and returns nil for none.
func readReference(n shape.Node, snapshot *content.Snapshot, kind string) (found *content.Definition, hint string) {
	key := readString(n)
	found = snapshot.Definition(kind, key)
	if found != nil || key == "" {
		return found, ""
	}
	var keys []string
	for _, definition := range snapshot.Definitions(kind) {
		keys = append(keys, definition.Key)
	}
	return nil, "names " + string(jsondoc.Compact.AppendString(nil, key)) + ", which is not in " + kind + shape.Suggest(key, keys)
}
