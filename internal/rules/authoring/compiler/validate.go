package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/kindschema"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
	"github.com/lorekeep/lorekeep/model"
)

// validate checks the finished bundle, so a reference may lead into a later package.
func (b *assembly) validate(snapshot *content.Snapshot, s *setting) {
	b.checkLaunch(snapshot, s)
	if b.mayLack(content.KindOfKinds) {
		return
	}
	b.checkKindNames(snapshot)
	b.checkDeclaredPaths(snapshot)
	b.checkDeclaredKeys(snapshot)
	b.checkReferences(snapshot)
	var violations []content.Finding
	violations, b.files.reusable.passed = kindschema.Recheck(snapshot, b.files.previous.reusable.passed)
	b.reportFindings(violations...)
	b.checkValueTypes(snapshot)
	// While a file of an interpreted kind is unreadable, these checks would report its definitions as missing.
	for kind := range b.incomplete {
		if snapshot.BuiltIn().Kind(kind).Interpreted {
			return
		}
	}
	for _, kind := range interpreted.Kinds {
		if kind.Check != nil {
			b.reportFindings(kind.Check(snapshot)...)
		}
	}
}

// checkValueTypes covers the kinds whose fields are the game's own. In the others, the server says which types a field takes.
func (b *assembly) checkValueTypes(snapshot *content.Snapshot) {
	for _, name := range snapshot.Kinds() {
		if kind := snapshot.Kind(name); !kind.Interpreted || name == "items" {
			b.checkKind(snapshot, "types", name, "", func(passed []*content.Definition) {
				if !slices.EqualFunc(passed, snapshot.Definitions(name), outline.HaveSameTypes) {
					b.reportFindings(outline.OddValues(snapshot, kind)...)
				}
			})
		}
	}
}

// mayLack reports whether an earlier fault may have left out definitions of a kind.
func (b *assembly) mayLack(kind string) bool { return b.incomplete[kind] || b.incomplete[unknownKind] }

// reportFindings reports each finding at the file, line and column that last wrote its value.
func (b *assembly) reportFindings(findings ...content.Finding) {
	for _, finding := range findings {
		if !b.log.countOne(finding.Severity) {
			continue
		}
		d := finding.Definition
		subject := strings.TrimSpace(fmt.Sprintf("%s/%.140s %.200s", d.Kind, d.Key, finding.Path()))
		at := b.positionOf(d.Body.Nearest(finding.Pointer), d.Key, finding.Pointer)
		diagnostic := at.diagnostic(finding.Severity, finding.Code, subject+": "+finding.Message)
		diagnostic.Kind, diagnostic.Key, diagnostic.ValuePointer = d.Kind, d.Key, finding.Pointer
		b.log.shown = append(b.log.shown, diagnostic)
	}
}

func (b *assembly) checkLaunch(snapshot *content.Snapshot, s *setting) {
	launch := s.presentation.Launch
	if launch == nil {
		return
	}
	find := func(kind, key string, at position) *content.Definition {
		found := snapshot.Definition(kind, key)
		if found == nil && key != "" && !b.mayLack(kind) {
			b.log.errorf(at, "SETTING_LAUNCH_INVALID", "the launch names %s/%s, which no package defines%s",
				kind, key, b.suggestKey(snapshot, kind, key))
		}
		return found
	}
	run, mode := find("runs", launch.RunDefinitionID, s.runAt), find("modes", launch.ModeID, s.modeAt)
	if run == nil || mode == nil {
		return
	}
	if own := mode.Body.GetFold("runDefinitionId").Str(); strings.TrimSpace(own) != "" && own != run.Key {
		b.log.errorf(s.runAt, "SETTING_LAUNCH_INVALID",
			"the launch names the run %q, but its mode %q is for the run %.140q; make them the same", run.Key, mode.Key, own)
	}
}

func (b *assembly) suggestKey(snapshot *content.Snapshot, kind, key string) string {
	return b.suggest(key, func() (keys []string) {
		for _, definition := range snapshot.Definitions(kind) {
			keys = append(keys, definition.Key)
		}
		return keys
	})
}

func (b *assembly) checkDeclaredKeys(snapshot *content.Snapshot) {
	for _, name := range snapshot.Kinds() {
		if field := snapshot.Kind(name).IDKey; field != "" && field != snapshot.BuiltIn().Kind(name).IDKey {
			for _, definition := range snapshot.Definitions(name) {
				b.checkIdentity(definition.Body, definition.Key, field, true)
			}
		}
	}
}

func (b *assembly) checkReferences(snapshot *content.Snapshot) {
	keyHashes := map[string]string{}
	for _, name := range snapshot.Kinds() {
		kind := snapshot.Kind(name)
		b.checkKind(snapshot, "references", name, b.targetsOf(snapshot, kind, keyHashes), func(passed []*content.Definition) {
			b.checkLinks(snapshot, kind, changedSince(passed, snapshot.Definitions(name)))
		})
	}
}

func (b *assembly) checkLinks(snapshot *content.Snapshot, kind *content.Kind, definitions []*content.Definition) {
	for _, definition := range definitions {
		kind.VisitLinks(definition.Body, func(link content.Link) {
			if !slices.ContainsFunc(link.Reference.Kinds, b.mayLack) && snapshot.Target(link) == nil {
				b.reportFindings(content.Finding{Definition: definition, Problem: b.brokenLink(snapshot, link)})
			}
		})
	}
}

// shownKey quotes a key in which a space or a look-alike letter could hide.
func shownKey(key string) string {
	if model.IsIdentifier(key) {
		return key
	}
	return fmt.Sprintf("%+.140q", key)
}

func (b *assembly) brokenLink(snapshot *content.Snapshot, link content.Link) shape.Problem {
	kind := strings.Join(link.Reference.Kinds, " or ")
	kindPresent := slices.ContainsFunc(link.Reference.Kinds, func(name string) bool { return b.artifactsOf(name) != nil })
	problem := shape.Problem{Severity: model.SeverityError, Code: "REFERENCE_MISSING", Pointer: link.Pointer,
		Message: fmt.Sprintf("names %s/%s, which no package defines", kind, shownKey(link.Target))}
	switch {
	case link.Reference.IsAsset && kindPresent:
		problem.Message = fmt.Sprintf("names the asset %.200q, which no package has%s", link.Target,
			b.suggestKey(snapshot, content.KindOfAssets, link.Target))
	case link.Reference.IsAsset:
		problem.Message = fmt.Sprintf(`names the asset %.200q, but no package has an envelope with "operation": "asset"`, link.Target)
	case kindPresent && link.Reference.By != "":
		problem.Message = fmt.Sprintf("is %s, but no definition of the kind %s has that as its %q",
			shownKey(link.Target), kind, link.Reference.By)
	case kindPresent:
		problem.Message += b.suggestKey(snapshot, link.Reference.Kinds[0], link.Target)
	case link.Reference.BuiltIn:
		// A game that has no such kind probably means something else by the field.
		problem.Severity = model.SeverityWarning
		problem.Message += `; if the field means something else in this game, declare the kind with its own "references"`
	default:
		problem.Message += fmt.Sprintf("; no file has the kind %q", kind)
	}
	return problem
}
