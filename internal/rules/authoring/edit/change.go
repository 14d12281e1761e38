package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// The codes with which a change is refused.
const (
	CodeConflict = "EDIT_CONFLICT"
	CodeReadOnly = "EDIT_READ_ONLY"
	CodeInvalid  = "EDIT_INVALID"
)

// Change sets or removes one value, one definition, one translation or one file.
type Change struct {
	Kind string `json:"kind,omitempty"`
	Key  string `json:"key,omitempty"`
	// Pointer is "" for the whole definition. It names an array's item by its position, or by its key as in
	// "/items/item=bow". The position "-", and a key that the array lacks, add an item at the end.
	Pointer string `json:"pointer,omitempty"`
	// Value is nil to remove.
	Value *jsondoc.Value `json:"-"`
	// With HasExpected, the change is a conflict unless it replaces Expected, or finds Value already there. Nil expects no value.
	Expected    *jsondoc.Value `json:"-"`
	HasExpected bool           `json:"hasExpected,omitempty"`
	// Beside is the key of the definition whose file gets a new definition. By default that is the kind's first file.
	Beside string `json:"beside,omitempty"`

	// Locale makes Value the translation of the text at Pointer.
	Locale model.Locale `json:"locale,omitempty"`
	// OnlyHere translates this one address, and not all that have the same source text.
	OnlyHere bool `json:"onlyHere,omitempty"`
	// CarryTranslations gives a changed source text the translations of the old one.
	CarryTranslations bool `json:"carryTranslations,omitempty"`

	// Path makes this a change of a whole file, such as an asset. Value and Expected are then SHA-256 hashes.
	Path  string                        `json:"path,omitempty"`
	Bytes int64                         `json:"bytes,omitempty"`
	Open  func() (io.ReadCloser, error) `json:"-"`
}

// FileChange returns the change that adds or replaces a file.
func FileChange(file compiler.File) Change {
	return Change{Path: file.Path, Value: jsondoc.NewString(file.SHA256), Bytes: file.Bytes, Open: file.Open}
}

// String names what the change is about, such as "cards/fireball /cost".
func (c Change) String() string {
	name := fmt.Sprintf("%.140s/%.140s", c.Kind, c.Key)
	if c.Path != "" {
		return c.Path
	}
	if c.Pointer != "" {
		name += fmt.Sprintf(" %.200s", c.Pointer)
	}
	if c.Locale != "" {
		name += " in " + string(c.Locale)
	}
	return name
}

// storedChange tells null from an absent value, which encoding/json does not do for a pointer.
type storedChange struct {
	changeFields
	Value    json.RawMessage `json:"value,omitempty"`
	Expected json.RawMessage `json:"expected,omitempty"`
}

type changeFields Change

// MarshalJSON implements json.Marshaler. It leaves out Open.
func (c Change) MarshalJSON() ([]byte, error) {
	raw := func(v *jsondoc.Value) json.RawMessage {
		if v == nil {
			return nil
		}
		return jsondoc.Compact.Append(nil, v)
	}
	return json.Marshal(storedChange{changeFields(c), raw(c.Value), raw(c.Expected)})
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Change) UnmarshalJSON(data []byte) error {
	var stored storedChange
	err := json.Unmarshal(data, &stored)
	parse := func(raw json.RawMessage) *jsondoc.Value {
		if raw == nil {
			return nil
		}
		v, invalid := jsondoc.Parse(raw, content.MaxDepth)
		err = errors.Join(err, invalid)
		return v
	}
	*c = Change(stored.changeFields)
	c.Value, c.Expected = parse(stored.Value), parse(stored.Expected)
	return err
}

// Outcome is what became of one change.
type Outcome struct {
	// Current is the value that the change found, or nil if there was none.
	Current *jsondoc.Value
	// Recorded is the change as it should be stored, to be applied again to these or other sources. It expects the value that it
	// replaced, and names items by their keys. Within an array that has no keys, it is a change of that whole array.
	Recorded Change
	// Err is a model.UserError if the change was refused, and the others were applied without it.
	Err error
}

func invalidf(c Change, format string, args ...any) error {
	return model.Refusef(CodeInvalid, "%s: %s", c, fmt.Sprintf(format, args...))
}

// checkExpected returns the conflict of a change with the value that it finds, if there is one.
func checkExpected(c Change, current *jsondoc.Value) error {
	if !c.HasExpected || jsondoc.Equal(current, c.Expected) || jsondoc.Equal(current, c.Value) {
		return nil
	}
	return model.Refusef(CodeConflict, "%s is now %s, but the change to %s was made when it was %s",
		c, shown(current), shown(c.Value), shown(c.Expected))
}

func shown(v *jsondoc.Value) string {
	if v == nil {
		return "absent"
	}
	return fmt.Sprintf("%.120s", v)
}
