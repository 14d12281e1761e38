package formats

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
)

const yamlIndent = "  "

var errYAMLLayout = errors.New("this part of the YAML file cannot be changed without losing its layout; make the change by hand")

// yamlWriter puts a new text together from the pieces of the old one.
type yamlWriter struct {
	text, lineEnd string
	// anchors holds what each anchor that has been written stands for now. An alias stays only if it still gives the wanted value.
	anchors    map[*yaml.Node]*jsondoc.Value
	hasAnchors bool
}

func rewriteYAML(d *Document, options Options, wanted *jsondoc.Value) (string, error) {
	y := &yamlReader{reader: &reader{Document: d}}
	w := &yamlWriter{d.text, text.LineEnd(d.text), map[*yaml.Node]*jsondoc.Value{}, strings.Contains(d.text, "&")}
	var documents []yamlEntry
	for _, node := range y.documents() {
		s := y.span(node)
		documents = append(documents, yamlEntry{start: s.start, slot: s.start, end: s.end, value: s})
	}
	// Several documents are a list, and so is one document that gets a second.
	old, list := jsondoc.NewArray(d.Root), jsondoc.NewArray(wanted)
	if len(documents) > 1 {
		old = d.Root
	}
	if len(wanted.Elements()) > 0 && (len(documents) > 1 || !d.Root.Is(jsondoc.Array)) {
		list = wanted
	}
	if len(list.Items) == 1 {
		wanted = list.Items[0]
	}
	written := d.text[:documents[0].start] + w.documents(documents, old, list) + d.text[documents[len(documents)-1].end:]
	options.Format, options.Encoding = YAML, ""
	if check, _ := Read(d.Path, []byte(written), options); !jsondoc.Equal(check.Root, wanted) {
		return "", errYAMLLayout
	}
	return written, nil
}

func (w *yamlWriter) documents(documents []yamlEntry, old, wanted *jsondoc.Value) string {
	var out strings.Builder
	for n, pair := range jsonedit.Pairs(old, wanted) {
		if n > 0 && pair.Old > 0 {
			out.WriteString(w.text[documents[pair.Old-1].end:documents[pair.Old].start])
		} else if n > 0 {
			out.WriteString(w.lineEnd + "---" + w.lineEnd)
		}
		written, ok := "", false
		if pair.Old >= 0 {
			written, ok = w.update(documents[pair.Old].value, old.Items[pair.Old], pair.Value)
		}
		if !ok {
			written = w.block(pair.Value, "")
		}
		out.WriteString(written)
	}
	return out.String()
}

// update returns the text of a node with a new value. It gives false if the node must be written anew.
func (w *yamlWriter) update(s *yamlSpan, old, wanted *jsondoc.Value) (written string, ok bool) {
	switch {
	case s.Kind == yaml.AliasNode:
		return w.text[s.start:s.end], jsondoc.Equal(w.anchors[s.Alias], wanted)
	case (!w.hasAnchors || !s.isCollection()) && jsondoc.Equal(old, wanted), len(s.entries) == 0 && jsondoc.Equal(old, wanted):
		written, ok = w.text[s.start:s.end], true
	case s.isCollection() && old.Kind == wanted.Kind && len(s.entries) > 0 && !isEmpty(wanted):
		written, ok = w.updateEntries(s, old, wanted)
	case s.Kind == yaml.ScalarNode && s.Style != yaml.TaggedStyle && s.end > s.content && wanted.Is(jsondoc.String):
		written, ok = w.textLike(s, wanted.Text)
		written = w.text[s.start:s.content] + written
	}
	if ok && s.Anchor != "" {
		w.anchors[s.Node] = wanted
	}
	return written, ok
}

func isEmpty(v *jsondoc.Value) bool { return len(v.Items)+len(v.Members) == 0 }

// ownPairs is jsonedit.Pairs with positions among a mapping's entries, where some keys come from "<<".
// The Value of a "<<" is nil. It gives false if the merge would bring in a key that is not wanted.
func (w *yamlWriter) ownPairs(s *yamlSpan, wanted *jsondoc.Value) (pairs []jsonedit.Pair, ok bool) {
	pending, inherited := wanted.ByKey(), jsondoc.NewObject()
	for i, e := range s.entries {
		if e.key.Tag != "!!merge" {
			if value := pending[e.key.Value]; value != nil {
				pairs = append(pairs, jsonedit.Pair{Old: i, Key: e.key.Value, Value: value})
				delete(pending, e.key.Value)
			}
			continue
		}
		pairs = append(pairs, jsonedit.Pair{Old: i})
		aliases := e.value.Content
		if e.value.Kind == yaml.AliasNode {
			aliases = []*yaml.Node{e.value.Node}
		}
		for _, alias := range aliases {
			if !w.anchors[alias.Alias].Is(jsondoc.Object) {
				return nil, false
			}
			inherited.Members = append(inherited.Members, w.anchors[alias.Alias].Members...)
		}
	}
	for _, member := range wanted.Members {
		if pending[member.Key] != nil && !jsondoc.Equal(inherited.Get(member.Key), member.Value) {
			pairs = append(pairs, jsonedit.Pair{Old: -1, Key: member.Key, Value: member.Value})
		}
	}
	return pairs, !slices.ContainsFunc(inherited.Members, func(m jsondoc.Member) bool { return wanted.Get(m.Key) == nil })
}

func (w *yamlWriter) updateEntries(s *yamlSpan, old, wanted *jsondoc.Value) (string, bool) {
	var pairs []jsonedit.Pair
	ok, oldByKey := true, old.ByKey()
	if s.Kind == yaml.MappingNode {
		pairs, ok = w.ownPairs(s, wanted)
	} else {
		pairs = jsonedit.Pairs(old, wanted)
	}
	if !ok {
		return "", false
	}
	indent := w.indentAt(s.entries[0].start)
	var out strings.Builder
	next := 0
	for _, pair := range pairs {
		out.WriteString(w.lead(s, next, pair.Old, indent, out.Len() == 0))
		if pair.Old < 0 {
			out.WriteString(w.entry(wanted.Is(jsondoc.Object), pair.Key, pair.Value, indent, s.isBlock()))
			continue
		}
		before := oldByKey[pair.Key]
		if s.Kind == yaml.SequenceNode {
			before = old.Items[pair.Old]
		}
		out.WriteString(w.updateEntry(s, s.entries[pair.Old], before, pair.Value, indent))
		next = pair.Old + 1
	}
	if s.isBlock() {
		out.WriteString(w.commentsAbove(s, next, len(s.entries)))
	}
	return w.text[s.start:s.entries[0].start] + out.String() + w.text[s.entries[len(s.entries)-1].end:s.end], true
}

// lead returns what goes before the entry at a position, or before a new one for -1. The entries from removed up to it are gone.
func (w *yamlWriter) lead(s *yamlSpan, removed, at int, indent string, isFirst bool) string {
	lead := ", "
	if at > 0 {
		lead = w.text[s.entries[at-1].end:s.entries[at].start]
	} else if s.isBlock() {
		lead = w.lineEnd + indent
	}
	switch {
	case s.isBlock() && isFirst:
		return strings.TrimLeft(w.commentsAbove(s, removed, at)+lead, " \t\r\n")
	case s.isBlock():
		return w.commentsAbove(s, removed, at) + lead
	case isFirst:
		return ""
	}
	return lead
}

// commentsAbove returns the lines of comments above the entries from one position up to another.
func (w *yamlWriter) commentsAbove(s *yamlSpan, from, to int) (comments string) {
	for i := max(from, 1); i < to; i++ {
		comments += strings.TrimRight(w.text[s.entries[i-1].end:s.entries[i].start], " \t\r\n")
	}
	return comments
}

func (w *yamlWriter) updateEntry(parent *yamlSpan, e yamlEntry, old, wanted *jsondoc.Value, indent string) string {
	if wanted == nil {
		return w.text[e.start:e.end]
	}
	if e.key != nil && e.key.Anchor != "" {
		w.anchors[e.key] = jsondoc.NewString(e.key.Value)
	}
	s := e.value
	before, after := w.text[e.start:s.start], w.text[s.end:e.end]
	if written, ok := w.update(s, old, wanted); ok {
		return before + written + after
	}
	wasInline := s.end > s.start && !s.isBlock() && !s.isBlockText()
	switch {
	case wasInline && (!parent.isBlock() || s.isCollection() || isEmpty(wanted)):
		return before + w.flow(wanted, !parent.isBlock()) + after
	case !parent.isBlock():
		return w.text[e.start:e.slot] + " " + w.flow(wanted, true)
	}
	return w.text[e.start:e.slot] + w.afterSlot(wanted, indent, e.key != nil) + after
}

// indentAt returns spaces up to the column of an offset.
func (w *yamlWriter) indentAt(offset int) string {
	return strings.Repeat(" ", offset-1-strings.LastIndexAny(w.text[:offset], "\r\n"))
}

// textLike writes a text in the style of a scalar, and gives false if that style cannot hold it.
func (w *yamlWriter) textLike(s *yamlSpan, value string) (string, bool) {
	switch {
	case s.Style&yaml.DoubleQuotedStyle != 0:
		return strconv.Quote(value), true
	case s.Style&yaml.SingleQuotedStyle != 0:
		return "'" + strings.ReplaceAll(value, "'", "''") + "'", isPrintable(value)
	case s.isBlockText():
		return w.blockTextLike(s, value)
	}
	return value, isPlain(value, true)
}

func isPrintable(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsGraphic(r) })
}

var yamlBlockHeader = regexp.MustCompile(`^[|>][-+0-9]*([^\r\n]*)[\r\n]+( *)`)

func (w *yamlWriter) blockTextLike(s *yamlSpan, value string) (string, bool) {
	header := yamlBlockHeader.FindStringSubmatch(w.text[s.content:s.end])
	body, hasLineEnd := strings.CutSuffix(value, "\n")
	if header == nil || body == "" || body != strings.TrimSpace(body) || !isPrintable(strings.ReplaceAll(body, "\n", "")) ||
		hasLineEnd && s.end == len(w.text) {
		return "", false
	}
	written := "|"
	if s.Style&yaml.FoldedStyle != 0 && !strings.Contains(body, "\n") {
		written = ">"
	}
	if !hasLineEnd {
		written += "-"
	}
	written += header[1]
	for line := range strings.SplitSeq(body, "\n") {
		if written += w.lineEnd; line != "" {
			written += header[2] + line
		}
	}
	return written, true
}

var (
	// yamlPlain matches the texts that no version of YAML takes for a number, a date or markup.
	yamlPlain = regexp.MustCompile(`^[\pL_/(][^\r\n]*$`)
	// yamlWords are not texts in YAML 1.1, which other tools of a studio may read the file as.
	yamlWords = []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}
)

func isPlain(value string, inFlow bool) bool {
	return yamlPlain.MatchString(value) && isPrintable(value) && value == strings.TrimSpace(value) &&
		!slices.Contains(yamlWords, strings.ToLower(value)) && !strings.Contains(value+" ", ": ") && !strings.Contains(value, " #") &&
		(!inFlow || !strings.ContainsAny(value, ",[]{}:?"))
}

// flow writes a value on one line. YAML's double quotes understand all of Go's escapes.
func (w *yamlWriter) flow(v *jsondoc.Value, inFlow bool) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, w.flow(item, true))
	}
	for _, member := range v.Members {
		parts = append(parts, w.entry(true, member.Key, member.Value, "", false))
	}
	switch {
	case v.Is(jsondoc.Array):
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Is(jsondoc.Object):
		return "{" + strings.Join(parts, ", ") + "}"
	case !v.Is(jsondoc.String):
		return v.String()
	case isPlain(v.Text, inFlow):
		return v.Text
	}
	return strconv.Quote(v.Text)
}

// block writes a value whose first line is already indented.
func (w *yamlWriter) block(v *jsondoc.Value, indent string) string {
	if isEmpty(v) {
		return w.flow(v, false)
	}
	var lines []string
	for _, item := range v.Items {
		lines = append(lines, w.entry(false, "", item, indent, true))
	}
	for _, member := range v.Members {
		lines = append(lines, w.entry(true, member.Key, member.Value, indent, true))
	}
	return strings.Join(lines, w.lineEnd+indent)
}

func (w *yamlWriter) entry(hasKey bool, key string, v *jsondoc.Value, indent string, isBlock bool) string {
	name := w.flow(jsondoc.NewString(key), !isBlock)
	switch {
	case hasKey && isBlock:
		return name + ":" + w.afterSlot(v, indent, true)
	case hasKey:
		return name + ": " + w.flow(v, true)
	case isBlock:
		return "-" + w.afterSlot(v, indent, false)
	}
	return w.flow(v, true)
}

// afterSlot writes what follows the colon of a key, or the dash of an item.
func (w *yamlWriter) afterSlot(v *jsondoc.Value, indent string, hasKey bool) string {
	if hasKey && !isEmpty(v) {
		return w.lineEnd + indent + yamlIndent + w.block(v, indent+yamlIndent)
	}
	return " " + w.block(v, indent+yamlIndent)
}
