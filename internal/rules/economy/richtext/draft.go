package richtext

import (
	"encoding/json"
	"strings"
)

// Draft is a template with the values known so far. Nothing is filled in until all values are known, so that a value is
// never read again as a token.
type Draft struct {
	Template string `json:"template"`
	Values   Values `json:"values,omitempty"`
}

// Text fills in the draft's own values, and leaves any other token as written.
func (d Draft) Text() Text { return Fill(d.Template, d.Values) }

// IsComplete reports whether the template asks for nothing beyond the draft's own values.
func (d Draft) IsComplete() bool {
	if !strings.ContainsAny(d.Template, "{%") {
		return true
	}
	start, _, _ := findToken(d.Template, func(name string) (Text, bool) {
		_, known := d.Values[name]
		return Text{}, !known
	})
	return start < 0
}

// Pack returns the form in which a draft is stored.
func (d Draft) Pack() string {
	data, _ := json.Marshal(d) // It holds only strings.
	return string(data)
}

// Unpack reads what Pack wrote. Anything else is taken as a template without values.
func Unpack(packed string) Draft {
	var draft Draft
	if json.Unmarshal([]byte(packed), &draft) != nil {
		return Draft{Template: packed}
	}
	return draft
}
