package compiler

import (
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

const (
	codeTargetMissing  = "PATCH_TARGET_MISSING"
	codeTargetMismatch = "PATCH_TARGET_MISMATCH"
)

func (b *assembly) patch(s *source) bool {
	a := b.findTarget(s)
	if a == nil {
		return false
	}
	b.checkDependency(s, b.packageOf(a.definer))
	// A stale patch is still applied, so that the later ones are checked as they will be once it is fixed.
	b.checkHash(s, a)
	s.checker = b.newPatchChecker(s, a)
	var complete bool
	if s.definitionID == "" {
		complete = b.patchArtifact(s, a)
	} else {
		complete = b.patchDefinition(s, a)
	}
	s.checkRemovals(s.document.Root)
	b.limitRereading(s)
	return complete
}

// limitRereading keeps patching in proportion to the bundle's limit. A hash covers its
// whole target, and a merge passes every key of an object, however small the
// patch; so many patches of one large target would take quadratic time.
func (b *assembly) limitRereading(s *source) {
	const passes = 4
	b.reread += int64(s.reread)
	if b.reread/passes > b.files.limits.BundleBytes {
		b.files.overLimit = true
		b.log.errorf(s.at("target"), codeLimit,
			"the patches up to this one go over their targets too often: more than %d times %s (%d); "+
				`give each a "definitionId", join them, or raise the limit`, passes, model.MaxBundleBytes, b.files.limits.BundleBytes)
	}
}

func (b *assembly) patchDefinition(s *source, a *artifact) bool {
	a.root.Source = int32(s.index)
	s.recordBefore(a, s.definitionID)
	body, pointer := s.document.Root, jsondoc.Child(jsondoc.Child("", a.path), s.definitionID)
	if s.strategy == strategyReplace {
		s.checker.checkReplacement(a.get(s.definitionID), body, pointer)
		s.cleared = append(s.cleared, pointer)
	} else {
		body = s.merge(a.get(s.definitionID), body, pointer)
	}
	return b.putDefinition(a, s.definitionID, body, s)
}

// chooseTarget fills in the artifactPath of a patch that names none, and reports whether exactly one artifact fits.
func (b *assembly) chooseTarget(e *envelope) bool {
	var paths []string
	artifacts := b.artifactsOf(e.kind)
	for _, a := range artifacts {
		isInPackage := e.targetPackage == "" || e.targetPackage == b.packageOf(a.definer).Key
		if len(artifacts) == 1 || isInPackage && (e.definitionID == "" || a.get(e.definitionID) != nil) {
			paths = append(paths, a.path)
		}
	}
	switch {
	case len(paths) == 1:
		e.artifactPath = paths[0]
	case b.mayLack(strings.ToLower(e.kind)):
	case paths == nil:
		b.log.errorf(e.at("target"), codeTargetMissing,
			`no artifact of the kind %q fits this target yet; the envelope that defines it must be above this one, or in a dependency`, e.kind)
	default:
		b.log.errorf(e.at("target"), codeTargetMissing, `the kind %q has several artifacts (%s); name one under "artifactPath"`,
			e.kind, listed(paths))
	}
	return len(paths) == 1
}

func (b *assembly) findTarget(s *source) *artifact {
	a := b.artifactAt(s.artifactPath)
	missing := a == nil || s.definitionID != "" && a.get(s.definitionID) == nil
	switch {
	case missing && (b.failedPaths[s.artifactPath] || b.failedPaths[""]):
		// The fault that lost the target is already reported.
	case a == nil:
		b.log.errorf(s.at("target", "artifactPath"), codeTargetMissing, "there is no artifact %q to patch yet%s",
			s.artifactPath, b.whyMissing(s))
	case a.path != s.artifactPath:
		b.log.errorf(s.at("target", "artifactPath"), codeTargetMismatch, "the letter case differs from the artifact's; write %q", a.path)
	case a.kind != s.kind:
		b.log.errorf(s.at("target", "kind"), codeTargetMismatch, "%q was defined with the kind %q; write exactly that",
			a.path, a.kind)
	case s.targetPackage != "" && s.targetPackage != b.packageOf(a.definer).Key:
		b.log.errorf(s.at("target", "packageId"), codeTargetMismatch, "%q was defined by %q, not by %.140q",
			a.path, b.packageOf(a.definer).Key, s.targetPackage)
	case missing:
		b.log.errorf(s.at("target", "definitionId"), codeTargetMissing, "%q has no definition %.140q%s", a.path, s.definitionID,
			b.suggest(s.definitionID, func() []string { return slices.Sorted(maps.Keys(a.index)) }))
	default:
		return a
	}
	return nil
}

func (b *assembly) whyMissing(s *source) string {
	if b.log.errors >= maxSuggestions {
		return ""
	}
	definesTarget := func(e envelope) bool { return e.operation == operationDefinition && e.artifactPath == s.artifactPath }
	for _, p := range b.packages[s.packageIndex:] {
		switch {
		case !slices.ContainsFunc(p.envelopes, definesTarget):
		case p == b.packages[s.packageIndex]:
			return `; move the patch below the envelope that defines it, since "content" is applied in order`
		default:
			return "; " + p.Key + ` defines it later, so add that package to "dependencies"`
		}
	}
	return b.suggest(s.artifactPath, func() (paths []string) {
		for _, a := range b.artifacts {
			paths = append(paths, a.path)
		}
		return paths
	})
}

func (b *assembly) checkDependency(s *source, definer *packageInfo) {
	patcher := b.packages[s.packageIndex]
	if b.dependencies == nil {
		b.dependencies = map[string]bool{}
		withDependencies(patcher.Key, b.byKey, b.dependencies)
	}
	if !b.dependencies[definer.Key] {
		b.log.warnf(s.at("target"), "PATCH_WITHOUT_DEPENDENCY",
			`%s patches %s without depending on it, so it works only in settings that list them in this order; add it to "dependencies"`,
			patcher.Key, definer.Key)
	}
}

func (b *assembly) checkHash(s *source, a *artifact) {
	if s.expectedHash == "" || !s.isFirst || b.failedPaths[a.path] || b.log.errors >= maxDiagnostics {
		return
	}
	name, selected := strings.ToLower(a.kind)+"/"+s.definitionID, a.get(s.definitionID)
	if s.definitionID == "" {
		name, selected = "the artifact "+a.path, a.compacted()
	}
	text := interpreted.BuiltIn().Kind(a.kind).Form.Append(nil, selected)
	s.reread += len(text)
	if actual := jsondoc.HashBytes(text); actual != s.expectedHash {
		s.staleHash = actual
		b.log.errorf(s.at("expectedHash"), "PATCH_HASH_MISMATCH",
			"%s has the hash %s, last changed by %s in %q; check that the patch still fits, then expect that hash",
			name, actual, b.packageOf(int(selected.Source)), b.sources[selected.Source].path)
	}
}

func (b *assembly) patchArtifact(s *source, a *artifact) bool {
	members, complete := b.definitionsIn(s)
	if !complete {
		return false
	}
	root := jsondoc.Child("", a.path)
	s.checker.checkDefinitions(members, root)
	if s.strategy == strategyReplace && s.isFirst {
		a.empty(len(members))
		s.cleared = append(s.cleared, root)
	}
	a.root.Source = int32(s.index)
	for _, member := range members {
		s.recordBefore(a, member.Key)
		switch old := a.get(member.Key); {
		case s.removes(member.Value):
			a.remove(member.Key)
			s.cleared = append(s.cleared, jsondoc.Child(root, member.Key))
		case old == nil:
			complete = b.putDefinition(a, member.Key, s.additionIn(member.Value), s) && complete
		default:
			merged := s.merge(old, s.changesIn(member.Value), jsondoc.Child(root, member.Key))
			complete = b.putDefinition(a, member.Key, merged, s) && complete
		}
	}
	return complete
}

// merge lays patch over old, and changes neither, since another revision may share old.
// It is RFC 7386, except that the value of a new key is taken as it is, with any nulls inside it.
func (s *source) merge(old, patch *jsondoc.Value, pointer string) *jsondoc.Value {
	if old.Is(jsondoc.Array) && patch.Is(jsondoc.Array) {
		return s.mergeArrays(old, patch, pointer)
	}
	if !patch.Is(jsondoc.Object) {
		patch = s.keepText(old, patch)
		s.checker.checkLoss(old, patch, pointer)
		return patch
	}
	s.checker.checkFields(old, patch, pointer)
	changes := make(map[string]*jsondoc.Value, len(patch.Members))
	for _, member := range patch.Members {
		changes[member.Key] = member.Value
	}
	members := make([]jsondoc.Member, 0, len(old.Members))
	for _, member := range old.Members {
		s.reread += len(`"":0,`) + len(member.Key)
		if change := changes[member.Key]; change != nil {
			delete(changes, member.Key)
			if change.Is(jsondoc.Null) {
				s.cleared = append(s.cleared, jsondoc.Child(pointer, member.Key))
				continue
			}
			member.Value = s.merge(member.Value, change, jsondoc.Child(pointer, member.Key))
		}
		members = append(members, member)
	}
	for _, member := range patch.Members {
		if changes[member.Key] != nil && !member.Value.Is(jsondoc.Null) {
			members = append(members, member)
		}
	}
	// The object now counts as written by the patch.
	return &jsondoc.Value{Kind: jsondoc.Object, Members: members, Source: patch.Source, Offset: patch.Offset}
}
