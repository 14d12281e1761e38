package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

const (
	codeNearMiss       = "PATCH_NEAR_MISS"
	codeRemovesNothing = "PATCH_REMOVES_NOTHING"
	codeRestores       = "PATCH_RESTORES_REMOVED"
	codeOverwrites     = "PATCH_OVERWRITES"
)

// patchHistory is what the warnings about patches remember from one patch to the next.
type patchHistory struct {
	// removed is keyed by a pointer that starts with the artifact's path.
	removed map[string]removal
	// fieldNames holds the field names that each artifact had when a patch first added a field to it.
	fieldNames map[*artifact]*nameSet
	// itemKeys holds the keys of each array that a patch has appended to.
	itemKeys map[*jsondoc.ItemIndex]*nameSet
	// namesRead counts the names that searches for near misses have gone over.
	namesRead int
}

// removal is a value that a patch has removed.
type removal struct {
	by    *source
	value *jsondoc.Value
}

// patchChecker warns where a valid patch probably does not do what its author meant. It looks at
// each value before the patch changes it, and changes nothing. A nil patchChecker checks nothing.
type patchChecker struct {
	*assembly
	source *source
	target *artifact
}

func (b *assembly) newPatchChecker(s *source, a *artifact) *patchChecker {
	if b.history == nil {
		b.history = &patchHistory{
			removed: map[string]removal{}, fieldNames: map[*artifact]*nameSet{}, itemKeys: map[*jsondoc.ItemIndex]*nameSet{},
		}
	}
	return &patchChecker{b, s, a}
}

// checkDefinitions checks the members of a patch of the whole artifact, which has the pointer root.
func (c *patchChecker) checkDefinitions(changes []jsondoc.Member, root string) {
	if c.source.strategy == strategyReplace {
		if c.source.isFirst {
			replacement := generated(jsondoc.Object, "", c.source.document.Root)
			replacement.Members = changes
			c.checkReplacement(c.target.compacted(), replacement, root)
		}
		return
	}
	var keys *nameSet
	for _, change := range changes {
		old, pointer := c.target.get(change.Key), jsondoc.Child(root, change.Key)
		removes := c.source.removes(change.Value)
		if removes {
			change.Value = generated(jsondoc.Null, "", change.Value)
		}
		if old != nil {
			if removes {
				c.checkRemoval(old, change.Value, pointer)
			}
			continue
		}
		if keys == nil {
			keys = c.history.namesOf(c.target.root.Members, changes)
		}
		meant, isTypo := c.history.nearest(keys, change.Key)
		// Many keys are one letter apart. A mistyped one is told by having only some of the other's fields.
		if isTypo && !removes && !hasFewerFields(change.Value, c.target.get(meant)) {
			meant = ""
		}
		c.checkAbsent(change, pointer, "definition", meant)
	}
}

// checkFields checks the members of an object that is about to be merged into old.
func (c *patchChecker) checkFields(old, patch *jsondoc.Value, pointer string) {
	if c == nil || !old.Is(jsondoc.Object) {
		c.checkLoss(old, patch, pointer)
		return
	}
	held := membersByKey(old)
	var siblings *nameSet
	for _, change := range patch.Members {
		if value := held[change.Key]; value != nil {
			if change.Value.Is(jsondoc.Null) {
				c.checkRemoval(value, change.Value, jsondoc.Child(pointer, change.Key))
			}
			continue
		}
		if siblings == nil {
			siblings = c.history.namesOf(old.Members, patch.Members)
		}
		c.checkAbsent(change, jsondoc.Child(pointer, change.Key), "field", c.meantField(change.Key, siblings, held))
	}
}

// meantField returns the field that a new one is probably a misspelling of, or "".
func (c *patchChecker) meantField(name string, siblings *nameSet, held map[string]*jsondoc.Value) string {
	if strings.EqualFold(c.target.kind, translation.Kind) {
		return "" // Its keys are texts, and two texts may differ by a letter.
	}
	meant, isTypo := c.history.nearest(siblings, name)
	if meant != "" && !isTypo {
		return meant
	}
	inUse := c.history.fieldsOf(c.target)
	if inUse.has[name] {
		return ""
	}
	if elsewhere := inUse.byFolded[foldWords(name)]; elsewhere != "" && held[elsewhere] == nil {
		return elsewhere
	}
	return meant
}

// checkAbsent checks a change to a definition or a field that is not there. Meant is a near miss of its key, or "".
func (c *patchChecker) checkAbsent(change jsondoc.Member, pointer, noun, meant string) {
	gone, wasRemoved := c.history.removed[pointer]
	switch {
	case wasRemoved:
		isDeliberate := c.dependsOn(gone.by) && !hasFewerFields(change.Value, gone.value)
		if !change.Value.Is(jsondoc.Null) && gone.by.packageIndex != c.source.packageIndex && !isDeliberate {
			c.warnf(change.Value, pointer, codeRestores, "%s removed this %s, so the patch adds it anew, with only what is written here; "+
				"if that is meant, write it whole and depend on that package", c.packageOf(gone.by.index).Key, noun)
		}
	case change.Value.Is(jsondoc.Null) && meant != "":
		c.warnf(change.Value, pointer, codeRemovesNothing, "there is no such %s to remove; did you mean %.140q?", noun, meant)
	case change.Value.Is(jsondoc.Null):
		c.warnf(change.Value, pointer, codeRemovesNothing, "there is no such %s to remove", noun)
	case meant != "":
		c.warnf(change.Value, pointer, codeNearMiss, "there is no such %s, so the patch adds one; did you mean %.140q?", noun, meant)
	}
}

// checkNewItem checks an object that a patch appends to the array at pointer, since no object there has its key.
func (c *patchChecker) checkNewItem(index *jsondoc.ItemIndex, key jsondoc.ItemKey, item *jsondoc.Value, pointer string) {
	if c == nil {
		return
	}
	meant, isTypo := c.history.nearest(c.history.keysOf(index), key.Text)
	if isTypo {
		meant = ""
	}
	c.checkAbsent(jsondoc.Member{Key: key.Text, Value: item}, jsondoc.Child(pointer, key.Text), "object", meant)
}

// checkRemoval checks the removal of old, and remembers it. Change is what the patch has in its place.
func (c *patchChecker) checkRemoval(old, change *jsondoc.Value, pointer string) {
	if c != nil {
		c.checkLoss(old, change, pointer)
		c.history.removed[pointer] = removal{c.source, old}
	}
}

// checkReplacement checks a value that takes the place of old whole.
func (c *patchChecker) checkReplacement(old, replacement *jsondoc.Value, pointer string) {
	if !old.Is(jsondoc.Object) || !replacement.Is(jsondoc.Object) {
		c.checkLoss(old, replacement, pointer)
		return
	}
	kept := membersByKey(replacement)
	for _, member := range old.Members {
		if value, at := kept[member.Key], jsondoc.Child(pointer, member.Key); value != nil {
			c.checkReplacement(member.Value, value, at)
		} else {
			c.checkRemoval(member.Value, generated(jsondoc.Null, "", replacement), at)
		}
	}
}

// checkLoss warns if dropping old for change loses what the patch of an unrelated package wrote.
func (c *patchChecker) checkLoss(old, change *jsondoc.Value, pointer string) {
	if c == nil {
		return
	}
	loser := c.unrelatedWriter(old)
	if loser == nil || jsondoc.Canonical.Hash(old) == jsondoc.Canonical.Hash(change) {
		return
	}
	cure := `if this order is meant, add the earlier one to the later one's "dependencies"`
	if old.Is(jsondoc.Array) && change.Is(jsondoc.Array) && jsondoc.IndexItems(old) != nil {
		cure += `; to keep both changes, use "patchStrategy": "mergeByKey"`
	}
	c.warnf(change, pointer, codeOverwrites, "%s undoes the change that %s made here, and neither package depends on the other; %s",
		c.packageOf(c.source.index).Key, c.packageOf(loser.index).Key, cure)
}

// unrelatedWriter returns a patch that wrote part of a value, and whose package the current one does not depend on.
func (c *patchChecker) unrelatedWriter(v *jsondoc.Value) *source {
	if writer := c.sources[v.Source]; writer.checker != nil && !c.dependsOn(writer) {
		return writer
	}
	for _, item := range v.Items {
		if writer := c.unrelatedWriter(item); writer != nil {
			return writer
		}
	}
	for _, member := range v.Members {
		if writer := c.unrelatedWriter(member.Value); writer != nil {
			return writer
		}
	}
	return nil
}

// dependsOn reports whether an earlier source is in the patch's own package, or in one that it depends on.
func (c *patchChecker) dependsOn(earlier *source) bool {
	return c.dependencies[c.packageOf(earlier.index).Key]
}

func (c *patchChecker) warnf(value *jsondoc.Value, pointer, code, format string, args ...any) {
	segments := jsondoc.Segments(pointer)[1:]
	var inDefinition string
	for _, segment := range segments[1:] {
		inDefinition = jsondoc.Child(inDefinition, segment)
	}
	c.log.warnf(c.source.positionOf(value, segments[0], inDefinition), code, "%s/%.140s%.200s: %s",
		strings.ToLower(c.target.kind), segments[0], inDefinition, fmt.Sprintf(format, args...))
}

func membersByKey(object *jsondoc.Value) map[string]*jsondoc.Value {
	members := make(map[string]*jsondoc.Value, len(object.Fields()))
	for _, member := range object.Fields() {
		members[member.Key] = member.Value
	}
	return members
}

// hasFewerFields reports whether an object looks like a change to whole: it has fewer fields, and whole has them all.
func hasFewerFields(object, whole *jsondoc.Value) bool {
	if len(object.Members) >= len(whole.Fields()) {
		return false
	}
	held := membersByKey(whole)
	return !slices.ContainsFunc(object.Members, func(m jsondoc.Member) bool { return held[m.Key] == nil })
}
