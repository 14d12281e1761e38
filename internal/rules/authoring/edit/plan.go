package edit

import (
	"errors"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// plan makes changes in the compiled definitions, and at the end writes the differences into the files.
type plan struct {
	*Sources
	edited *Edited
	// change is the position of the change that is being made.
	change int

	definitions map[definitionKey]*definition
	// changed is in the order of each definition's first change.
	changed []*definition
	// translations is filled by translationFiles.
	translations []*translationFile
	cells        []translatedCell
	// textUses is filled by isTextUsed.
	textUses map[string]int

	// newFiles holds the files for definitions that no existing file can take.
	newFiles []*document
	rewrites map[*document]*rewrite
	// order has the keys of rewrites, in the order in which they were added.
	order     []*document
	manifests map[int]*jsondoc.Value
}

type definitionKey struct{ kind, key string }

// definition is a definition that may be changed, added or removed.
type definition struct {
	definitionKey
	// old and body are nil where the definition is absent.
	old, body *jsondoc.Value
	artifact  string
	// layers has the patches of the definition, the last first, and then the file that defines it. It is filled at the first change.
	layers []layer
	// lastChange is the change that gets the blame if the definition cannot be written.
	lastChange int
	isChanged  bool
}

// layer is a file that wrote a definition.
type layer struct {
	*document
	// below is the definition before the file was applied, or nil if the file brought it in.
	below *jsondoc.Value
}

func newPlan(s *Sources, e *Edited) *plan {
	return &plan{
		Sources: s, edited: e, definitions: map[definitionKey]*definition{},
		rewrites: map[*document]*rewrite{}, manifests: map[int]*jsondoc.Value{},
	}
}

func (p *plan) definition(kind, key string) *definition {
	id := definitionKey{strings.ToLower(kind), key}
	if p.definitions[id] == nil {
		p.definitions[id] = &definition{definitionKey: id}
		if compiled := p.snapshot().Definition(kind, key); compiled != nil {
			p.definitions[id] = &definition{definitionKey: id, old: compiled.Body, body: compiled.Body, artifact: compiled.Artifact}
		}
	}
	return p.definitions[id]
}

// isGenerated reports whether the compiler made the definition from the translated cells of tables.
func (d *definition) isGenerated() bool {
	return strings.HasPrefix(d.artifact, d.kind+"/"+compiler.GeneratedPrefix)
}

func (p *plan) valueOf(c Change) *jsondoc.Value {
	if c.Locale != "" {
		return p.findTranslation(c).value()
	}
	return valueAt(p.definition(c.Kind, c.Key).body, c.Pointer)
}

func (p *plan) setValue(c Change) Outcome {
	d := p.definition(c.Kind, c.Key)
	before := d.body
	outcome := Outcome{Current: valueAt(before, c.Pointer), Recorded: c}
	if outcome.Err = checkExpected(c, outcome.Current); outcome.Err != nil {
		return outcome
	}
	after, err := p.changedBody(d, c)
	if err != nil {
		outcome.Err = err
		return outcome
	}
	r := &outcome.Recorded
	r.Pointer = stablePointer(before, after, c.Pointer)
	r.Value, r.Expected, r.HasExpected = valueAt(after, r.Pointer), valueAt(before, r.Pointer), true
	p.setBody(d, after)
	if c.CarryTranslations {
		outcome.Err = p.carryTranslations(r.Expected, r.Value)
	}
	return outcome
}

// changedBody returns the definition as its files will give it after a change.
func (p *plan) changedBody(d *definition, c Change) (*jsondoc.Value, error) {
	switch {
	case strings.EqualFold(c.Kind, content.KindOfAssets):
		return nil, model.Refusef(CodeReadOnly, "%s is made from an asset's file; upload another file instead", c)
	case d.isGenerated():
		return nil, model.Refusef(CodeReadOnly, "%s is made from the translated cells of tables; change the translation of a text instead", c)
	case d.body == nil && c.Value == nil:
		return nil, nil
	case d.body == nil && c.Pointer != "":
		return nil, missing(c, "there is no such definition")
	case c.Pointer == "" && c.Value != nil && !c.Value.Is(jsondoc.Object):
		return nil, invalidf(c, "a definition must be an object, not %s", c.Value.Kind)
	}
	body, err := with(d.body, c.Pointer, c.Value)
	if errors.Is(err, errNoItem) {
		return nil, missing(c, err.Error())
	} else if err != nil {
		return nil, invalidf(c, "%v", err)
	}
	if err := p.findLayers(d, c); err != nil || body == nil {
		return nil, err
	}
	definer := d.layers[len(d.layers)-1].document
	if definer.Table != nil {
		body = definer.withoutBlanks(d.body, body, "")
	}
	return p.withKey(definer, d, body, c)
}

// missing refuses a change whose place is gone. That is a conflict if the change was made when the place was there.
func missing(c Change, reason string) error {
	if c.HasExpected {
		return model.Refusef(CodeConflict, "%s: %s", c, reason)
	}
	return invalidf(c, "%s", reason)
}

// setBody needs the definition's layers to be known.
func (p *plan) setBody(d *definition, body *jsondoc.Value) {
	if jsondoc.Equal(d.body, body) {
		return
	}
	if !d.isChanged {
		p.changed = append(p.changed, d)
	}
	d.body, d.lastChange, d.isChanged = body, p.change, true
}

// withoutBlanks drops the new values that a table cannot tell from absent ones, such as "" and [].
func (d *document) withoutBlanks(old, v *jsondoc.Value, pointer string) *jsondoc.Value {
	if column := d.column("", pointer); old == v || column != nil && column.Type == formats.JSONText && !column.IsList {
		return v
	}
	// A new object with a blank field could be kept whole as JSON, but columns for its fields are what a table's author expects.
	kept := v.Shallow()
	for _, member := range v.Members {
		if value := d.withoutBlanks(old.Get(member.Key), member.Value, jsondoc.Child(pointer, member.Key)); value == nil {
			kept.Delete(member.Key)
		} else {
			kept.Set(member.Key, value)
		}
	}
	if d.Table.NumberedLists[pointer] {
		kept.Items = nil
		for i, item := range v.Items {
			if item = d.withoutBlanks(old.At(jsondoc.Index("", i)), item, jsondoc.Index(pointer, i)); item != nil {
				kept.Items = append(kept.Items, item)
			}
		}
	}
	if pointer != "" && formats.IsBlank(kept) {
		return nil
	}
	return kept
}

// withKey adds the field that must repeat a definition's key, and refuses a change to it.
func (p *plan) withKey(definer *document, d *definition, body *jsondoc.Value, c Change) (*jsondoc.Value, error) {
	fields, isOptional := definer.input.KeyFields, definer.input.EachFile && d.old != nil
	if identity := p.snapshot().BuiltIn().Kind(d.kind).IDKey; fields == nil && identity != "" {
		fields, isOptional = []string{identity}, false
	}
	if fields == nil && definer.input.IsPatch {
		// A definition that a patch adds need not have the key field of its artifact, but must not contradict it.
		first := slices.IndexFunc(p.Result.Assembly.Inputs, func(in compiler.Input) bool { return in.Artifact == definer.input.Artifact })
		if inherited := p.input(first).KeyFields; len(inherited) == 1 && body.GetFold(inherited[0]) != nil {
			fields = inherited
		}
	}
	keyed := &compiler.Input{KeyFields: fields}
	if _, hadKey := keyed.KeyOf(d.old); fields == nil || isOptional && !hadKey && body.GetFold(fields[0]) == nil {
		return body, nil
	}
	if parts := strings.SplitN(d.key, ".", len(fields)); len(parts) == len(fields) {
		body = body.Shallow()
		for i, field := range slices.Backward(fields) {
			if body.GetFold(field) == nil {
				body.Members = slices.Insert(body.Members, 0, definer.keyMember(field, parts[i]))
			}
		}
	}
	if key, _ := keyed.KeyOf(body); key != d.key {
		return nil, invalidf(c, "the definition's key is in %q, which must stay %.140q; to rename it, add a copy and remove this one",
			strings.Join(fields, " and "), d.key)
	}
	return body, nil
}

// keyMember spells a key field as the file's first definition does, and makes its value a number if that one's is.
func (d *document) keyMember(field, text string) jsondoc.Member {
	member, first := jsondoc.Member{Key: field, Value: jsondoc.NewString(text)}, d.entries().At("/0")
	for _, other := range first.Fields() {
		if strings.EqualFold(other.Key, field) {
			member.Key = other.Key
		}
	}
	if number, err := jsondoc.Parse([]byte(text), 1); err == nil && number.Is(jsondoc.Number) && first.GetFold(field).Is(jsondoc.Number) {
		member.Value = number
	}
	return member
}

// findLayers finds the files that wrote a definition, or else one that can take it.
func (p *plan) findLayers(d *definition, c Change) error {
	if d.layers != nil {
		return nil
	}
	indexes, belows := p.writersOf(d)
	var layers []layer
	for i, index := range indexes {
		doc, err := p.document(index)
		if err != nil {
			return err
		}
		layers = append(layers, layer{doc, belows[i]})
	}
	if layers == nil {
		home, err := p.homeFor(d, c)
		if err != nil {
			return err
		}
		layers = []layer{{document: home}}
	}
	d.layers = layers
	return nil
}

// writersOf returns the inputs that wrote a definition, the last first, and the definition before each. The last one may have removed it.
func (p *plan) writersOf(d *definition) (indexes []int, belows []*jsondoc.Value) {
	body, artifact := d.old, d.artifact
	for _, index := range slices.Backward(p.byKind[d.kind]) {
		in := p.input(index)
		below, isWritten := in.Before[d.key]
		if !isWritten || artifact != "" && in.Artifact != "" && in.Artifact != artifact || body == nil && (below == nil || p.isDropped(index)) {
			continue
		}
		if in.Artifact != "" {
			artifact = in.Artifact
		}
		indexes, belows, body = append(indexes, index), append(belows, below), below
		if below == nil {
			return indexes, belows
		}
	}
	if body == nil {
		return nil, nil
	}
	return append(indexes, int(body.Source)), append(belows, nil)
}

// isDropped reports whether a later patch replaces the whole artifact that an input writes to.
func (p *plan) isDropped(index int) bool {
	in := p.input(index)
	return slices.ContainsFunc(p.byKind[strings.ToLower(in.Kind)], func(other int) bool {
		later := p.input(other)
		return other > index && later.Replaces && later.DefinitionID == "" && (in.Artifact == "" || later.Artifact == in.Artifact) &&
			(later.PackageIndex != in.PackageIndex || later.EnvelopeOffset != in.EnvelopeOffset)
	})
}
