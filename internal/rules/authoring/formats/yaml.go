package formats

import (
	"errors"
	"io"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// yamlReader turns the library's nodes into values. It decides each scalar's
// type itself, by the core schema of YAML 1.2, because the library also applies rules of 1.1.
type yamlReader struct {
	*reader
	// anchors holds what each finished anchor stands for. Aliases share that value until copyWithin runs.
	anchors map[*yaml.Node]anchored
	// size is about how many bytes the values so far would take as JSON.
	size int64
	// at is the position that was last turned into an offset.
	at struct{ line, column, offset int }
}

type anchored struct {
	value *jsondoc.Value
	size  int64
}

func (r *reader) readYAML(data []byte) {
	if _, ok := r.decode(data); !ok {
		return
	}
	y := &yamlReader{reader: r, anchors: map[*yaml.Node]anchored{}}
	var documents []*jsondoc.Value
	for _, node := range y.documents() {
		documents = append(documents, y.value(node))
	}
	switch {
	case r.errors > 0:
	case len(documents) == 0:
		r.failFile(CodeYAMLInvalid, "the file is empty; it must hold a value, such as {}")
	case len(documents) == 1:
		r.Root = y.copyWithin(documents[0], r.options.MaxDepth)
	default:
		list := r.newValue(jsondoc.Array, "", documents[0].Offset)
		list.Items = documents
		r.Root = y.copyWithin(list, r.options.MaxDepth)
	}
}

var yamlDirective = regexp.MustCompile(`(?m)^%YAML 1\.2`)

// documents leaves out the empty ones, such as the one after a last "---".
func (y *yamlReader) documents() (nodes []*yaml.Node) {
	// The library parses both versions, but accepts only the directive of 1.1.
	loader, err := yaml.NewLoader(strings.NewReader(yamlDirective.ReplaceAllString(y.text, "%YAML 1.1")))
	for err == nil {
		var document yaml.Node
		err = loader.Load(&document)
		for _, root := range document.Content {
			if root.Kind != yaml.ScalarNode || root.Value != "" || root.Style != 0 {
				nodes = append(nodes, root)
			}
		}
	}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		y.failSyntax(syntax)
	} else if !errors.Is(err, io.EOF) {
		y.failFile(CodeYAMLInvalid, "%v", err)
	}
	return nodes
}

func (y *yamlReader) failSyntax(err *yaml.LoadError) {
	offset, message := y.offset(err.Mark.Line, err.Mark.Column), strings.TrimSpace(err.Message+" "+err.ContextMsg)
	switch {
	case strings.HasPrefix(y.text[offset:], "\t"):
		message += "; indent with spaces, not tabs"
	case strings.Contains(message, "mapping values"):
		message += `; check the indentation, and put quotes around a text that holds ": "`
	default:
		message += "; check the indentation, quotes and brackets here and on the lines above"
	}
	y.reportAt(model.SeverityError, offset, CodeYAMLInvalid, "%s", message)
}

// offset turns a line and a column, counted from 1, into a byte offset. Nodes
// come in written order, so it goes on from the last position.
func (y *yamlReader) offset(line, column int) int32 {
	at := &y.at
	if at.line == 0 || line < at.line || line == at.line && column < at.column {
		at.line, at.column, at.offset = 1, 1, 0
	}
	for at.offset < len(y.text) && (at.line < line || at.line == line && at.column < column) {
		char, size := utf8.DecodeRuneInString(y.text[at.offset:])
		at.offset, at.column = at.offset+size, at.column+1
		if strings.ContainsRune("\n\u0085\u2028\u2029", char) || char == '\r' && !strings.HasPrefix(y.text[at.offset:], "\n") {
			at.line, at.column = at.line+1, 1
		}
	}
	return int32(at.offset)
}

func (y *yamlReader) fail(at *jsondoc.Value, format string, args ...any) {
	y.reportAt(model.SeverityError, at.Offset, CodeYAMLInvalid, format, args...)
}

var yamlTags = []string{"!!map", "!!seq", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!binary", "!!merge"}

func (y *yamlReader) value(node *yaml.Node) *jsondoc.Value {
	v, sizeBefore := y.newValue(jsondoc.Null, "", y.offset(node.Line, node.Column)), y.size
	y.size += int64(len(node.Value) + len(`"":,`))
	if node.Style&yaml.TaggedStyle != 0 && !slices.Contains(yamlTags, node.Tag) {
		y.fail(v, "the tag %.80q has no meaning here; remove it, or put quotes around a text that starts with !", node.Tag)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return y.alias(node, v)
	case yaml.SequenceNode:
		v.Kind = jsondoc.Array
		for _, item := range node.Content {
			v.Items = append(v.Items, y.value(item))
		}
	case yaml.MappingNode:
		v.Kind, v.Members = jsondoc.Object, y.members(node)
	default:
		y.scalar(node, v)
	}
	if node.Anchor != "" {
		y.anchors[node] = anchored{v, y.size - sizeBefore}
	}
	return v
}

// alias returns the value of the anchor, or else null.
func (y *yamlReader) alias(node *yaml.Node, null *jsondoc.Value) *jsondoc.Value {
	anchor, finished := y.anchors[node.Alias]
	if !finished {
		y.fail(null, "the alias *%.80s stands inside its own anchor, so it would never end; move it out", node.Value)
		return null
	}
	if y.ExpandedBytes > y.options.MaxFileBytes || !y.expand(anchor.size, y.options.MaxFileBytes) {
		return null
	}
	y.size += anchor.size
	return anchor.value
}

// members applies merge keys: a mapping's own keys win, and then the mappings that are merged first.
func (y *yamlReader) members(node *yaml.Node) (members []jsondoc.Member) {
	var merged []jsondoc.Member
	seen := make(map[string]bool, len(node.Content)/2)
	for pair := range slices.Chunk(node.Content, 2) {
		key, isMerge := y.key(pair[0]), pair[0].Tag == "!!merge"
		value := y.value(pair[1])
		switch {
		case isMerge:
			merged = append(merged, y.mergedMembers(key, value)...)
		case seen[key.Text]:
			y.fail(key, "the key %.80q is repeated in this mapping; keep one", key.Text)
		default:
			seen[key.Text], members = true, append(members, jsondoc.Member{Key: key.Text, Value: value})
		}
	}
	var inherited []jsondoc.Member
	for _, member := range merged {
		if !seen[member.Key] {
			seen[member.Key], inherited = true, append(inherited, member)
		}
	}
	return append(inherited, members...)
}

// key returns a key as the text that was written, so 007 and true stay as they are.
func (y *yamlReader) key(node *yaml.Node) *jsondoc.Value {
	key := y.newValue(jsondoc.String, node.Value, y.offset(node.Line, node.Column))
	if node.Kind == yaml.AliasNode {
		node, key.Text = node.Alias, node.Alias.Value
		y.expand(int64(len(key.Text)), y.options.MaxFileBytes)
	} else if node.Anchor != "" {
		y.anchors[node] = anchored{key, int64(len(key.Text))}
	}
	y.size += int64(len(key.Text))
	if node.Kind != yaml.ScalarNode {
		y.fail(key, "a key must be a text or a number; put quotes around a text that starts with { or [")
	}
	return key
}

func (y *yamlReader) mergedMembers(key, value *jsondoc.Value) (members []jsondoc.Member) {
	mappings := []*jsondoc.Value{value}
	if value.Is(jsondoc.Array) {
		mappings = value.Items
	}
	for _, mapping := range mappings {
		if !mapping.Is(jsondoc.Object) && y.errors == 0 {
			y.fail(key, "<< merges a mapping or a list of mappings, as in <<: *base, but this is %s", mapping.Kind)
		}
		members = append(members, mapping.Members...)
	}
	return members
}

var (
	yamlInteger   = regexp.MustCompile(`^(0o[0-7]{1,64}|0x[0-9a-fA-F]{1,64})$`)
	yamlNotFinite = regexp.MustCompile(`^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
)

func (y *yamlReader) scalar(node *yaml.Node, v *jsondoc.Value) {
	v.Kind, v.Text = jsondoc.String, node.Value
	isTagged := node.Style&yaml.TaggedStyle != 0
	if isTagged && slices.Contains([]string{"!!str", "!!timestamp", "!!binary"}, node.Tag) || !isTagged && node.Style != 0 {
		return
	}
	switch node.Value {
	case "", "~", "null", "Null", "NULL":
		v.Kind, v.Text = jsondoc.Null, ""
	case "true", "True", "TRUE", "false", "False", "FALSE":
		v.Kind, v.Text = jsondoc.Bool, strings.ToLower(node.Value)
	default:
		y.number(v)
	}
	if isTagged && v.Is(jsondoc.String) {
		y.fail(v, "%.80q does not fit its tag %s; correct it, or remove the tag", node.Value, node.Tag)
	}
}

// number makes v a number if its text is one.
func (y *yamlReader) number(v *jsondoc.Value) {
	if !strings.ContainsRune("0123456789+-.", rune(v.Text[0])) {
		return
	}
	written := v.Text
	switch token, ok := numberToken(written); {
	case ok:
		v.Kind, v.Text = jsondoc.Number, token
		if hasLeadingZero(written) {
			y.reportAt(model.SeverityWarning, v.Offset, CodeNumberAmbiguous,
				"%.40s is read as the number %.40s; write that, or put quotes around it to keep it as text", written, token)
		}
	case yamlInteger.MatchString(written):
		n, _ := new(big.Int).SetString(written, 0)
		v.Kind, v.Text = jsondoc.Number, n.String()
	case yamlNotFinite.MatchString(written):
		y.fail(v, "%s cannot be stored; write a number, null, or a text in quotes", written)
	}
}

// copyWithin gives each use of an anchor a value of its own, which a patch can
// then change alone. It fails if v nests more than depth levels.
func (y *yamlReader) copyWithin(v *jsondoc.Value, depth int) *jsondoc.Value {
	if depth == 0 && (v.Is(jsondoc.Array) || v.Is(jsondoc.Object)) {
		if y.errors == 0 {
			y.reportAt(model.SeverityError, v.Offset, jsondoc.CodeTooDeep, "lists and mappings nest more than %d deep here", y.options.MaxDepth)
		}
		return v
	}
	if len(y.anchors) > 0 {
		v = v.Shallow()
	}
	for i, item := range v.Items {
		v.Items[i] = y.copyWithin(item, depth-1)
	}
	for i, member := range v.Members {
		v.Members[i].Value = y.copyWithin(member.Value, depth-1)
	}
	return v
}
