// Package kindschema checks definitions against the JSON Schemas that a bundle
// declares for its kinds. A schema can reach no file and no network.
package kindschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

const (
	codeInvalid   = "KIND_SCHEMA_INVALID"
	codeViolation = "SCHEMA_VIOLATION"
)

// Check is the content.Check of the declared schemas and of the definitions that they describe.
func Check(snapshot *content.Snapshot) []content.Finding {
	findings, _ := Recheck(snapshot, Passed{})
	return findings
}

// Passed remembers a check that found nothing.
type Passed struct {
	// declarations are the artifacts that declare kinds, and so hold all the schemas.
	declarations []model.Artifact
	// work holds what each definition took of the budget.
	work map[version]int
}

// version identifies the content of a definition.
type version struct{ kind, hash string }

// Recheck gives the findings of Check, but skips the definitions that passed the same schemas before.
func Recheck(snapshot *content.Snapshot, before Passed) ([]content.Finding, Passed) {
	c := &checker{
		documents: documents{SchemasOf(snapshot), map[*content.Kind]any{}}, budget: newBudget(snapshot.Size()),
		work: make(map[version]int, len(before.work)),
	}
	now := Passed{work: c.work}
	for _, artifact := range snapshot.Manifest.Artifacts {
		if strings.EqualFold(artifact.Kind, content.KindOfKinds) {
			now.declarations = append(now.declarations, artifact)
		}
	}
	if slices.Equal(now.declarations, before.declarations) {
		c.passed = before.work
	}
	c.check(snapshot)
	switch {
	case c.budget.left < 0 && len(c.passed) > 0:
		// What is found before the budget runs out depends on the order of the work.
		return Recheck(snapshot, Passed{})
	case len(c.findings) > 0:
		return c.findings, Passed{}
	}
	return nil, now
}

func (c *checker) check(snapshot *content.Snapshot) {
	var kinds []*content.Kind
	for _, k := range c.documents.Kinds {
		if document, ok := c.plain(k.Declaration, k.Schema, "/schema"); ok {
			c.documents.byKind[k], kinds = document, append(kinds, k)
		}
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(c.documents)
	c.budget.attach(compiler)
	for _, k := range kinds {
		if refusal := c.budget.within(func() { c.apply(compiler, k, snapshot.Definitions(k.Name)) }); refusal != "" {
			c.fail(k.Declaration, codeInvalid, "/schema", string(refusal))
			break
		}
	}
}

type checker struct {
	documents documents
	budget    *budget
	findings  []content.Finding
	// passed is the work of an earlier check, and work is that of this one.
	passed, work map[version]int
}

func (c *checker) fail(definition *content.Definition, code, pointer, message string) {
	problem := shape.Problem{Severity: model.SeverityError, Code: code, Pointer: pointer, Message: message}
	c.findings = append(c.findings, content.Finding{Definition: definition, Problem: problem})
}

// documents is the only place from which a $ref is loaded.
type documents struct {
	*Schemas
	byKind map[*content.Kind]any
}

func (d documents) Load(address string) (any, error) {
	if document, ok := d.byKind[d.at(address)]; ok {
		return document, nil
	}
	return nil, errors.ErrUnsupported
}

func (c *checker) refuseSchema(k *content.Kind, err error) {
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		c.fail(k.Declaration, codeInvalid, "/schema", fmt.Sprintf(
			`refers to %.200q, which is not in the bundle; a $ref leads to "#/$defs/…", or to another kind's schema by its "$id" or the kind's name`,
			strings.TrimPrefix(load.URL, base)))
		return
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			c.explain(k.Declaration, codeInvalid, "/schema", cause)
			return
		}
	}
	c.fail(k.Declaration, codeInvalid, "/schema", fmt.Sprintf("%.400s", strings.ReplaceAll(err.Error(), base, "")))
}

func (c *checker) apply(compiler *jsonschema.Compiler, k *content.Kind, definitions []*content.Definition) {
	schema, err := compiler.Compile(addressOf(k))
	c.budget.meter()
	if err != nil {
		c.refuseSchema(k, err)
		return
	}
	for _, definition := range definitions {
		checked := version{definition.Kind, definition.Hash}
		if work, passed := c.passed[checked]; passed {
			// The budget is charged as if the definition had been checked again.
			c.work[checked], c.budget.left = work, c.budget.left-work
			continue
		}
		left := c.budget.left
		if body, ok := c.plain(definition, definition.Body, ""); ok {
			if cause, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(body)); ok {
				c.explain(definition, codeViolation, "", cause)
			}
		}
		c.work[checked] = left - c.budget.left
	}
}

var english = message.NewPrinter(language.English)

// explain turns a tree of causes into one finding for each thing to mend.
func (c *checker) explain(definition *content.Definition, code, root string, cause *jsonschema.ValidationError) {
	pointer := root
	for _, segment := range cause.InstanceLocation {
		pointer = jsondoc.Child(pointer, segment)
	}
	switch reason := cause.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		for _, inner := range cause.Causes {
			c.explain(definition, code, root, inner)
		}
	case *kind.AdditionalProperties:
		for _, name := range reason.Properties {
			c.fail(definition, code, jsondoc.Child(pointer, name), "is not a field that the schema allows")
		}
	case *kind.Required:
		for _, name := range reason.Missing {
			c.fail(definition, code, jsondoc.Child(pointer, name), "is required")
		}
	default:
		c.fail(definition, code, pointer, fmt.Sprintf("%.400s", describe(cause)))
	}
}

func describe(cause *jsonschema.ValidationError) string {
	cause = unwrap(cause)
	if len(cause.Causes) == 0 {
		return strings.ReplaceAll(cause.ErrorKind.LocalizedString(english), base, "")
	}
	const mostAlternatives = 5
	var reasons []string
	for _, inner := range cause.Causes[:min(len(cause.Causes), mostAlternatives)] {
		reasons = append(reasons, describe(inner))
	}
	switch cause.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		return "fits none of the schema's alternatives: " + strings.Join(reasons, "; or ")
	}
	return strings.Join(reasons, ", ")
}

// unwrap returns the failure that the budget's hook passed on, if cause is one.
func unwrap(cause *jsonschema.ValidationError) *jsonschema.ValidationError {
	if format, ok := cause.ErrorKind.(*kind.Format); ok {
		if inner, ok := errors.AsType[*jsonschema.ValidationError](format.Err); ok {
			return inner
		}
	}
	return cause
}

// plain returns a value as the validator takes it. The validator does exact
// arithmetic, so a number like 1e999999 is refused before it gets there.
func (c *checker) plain(definition *content.Definition, v *jsondoc.Value, root string) (any, bool) {
	checkable := true
	value := convert(v, &checkable)
	if !checkable {
		v.Walk(func(pointer string, number *jsondoc.Value) {
			if number.Is(jsondoc.Number) && isExtreme(number.Text) {
				c.fail(definition, codeViolation, root+pointer, "is a number too long, large or small to check against a schema")
			}
		})
	}
	return value, checkable
}

func convert(v *jsondoc.Value, checkable *bool) any {
	switch v.Kind {
	case jsondoc.Bool:
		return v.IsTrue()
	case jsondoc.Number:
		*checkable = *checkable && !isExtreme(v.Text)
		return json.Number(v.Text)
	case jsondoc.String:
		return v.Text
	case jsondoc.Array:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = convert(item, checkable)
		}
		return items
	case jsondoc.Object:
		members := make(map[string]any, len(v.Members))
		for _, member := range v.Members {
			members[member.Key] = convert(member.Value, checkable)
		}
		return members
	}
	return nil
}

func isExtreme(token string) bool {
	const mostDigits, mostExponentDigits = 400, 3
	e := strings.IndexAny(token, "eE")
	return len(token) > mostDigits || e >= 0 && len(strings.TrimLeft(token[e+1:], "+-0")) > mostExponentDigits
}
