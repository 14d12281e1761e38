package compiler

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/model"
)

const codeSourceMissing = "SOURCE_MISSING"

func isGlob(sourcePath string) bool { return strings.ContainsAny(sourcePath, "*?[{") }

// IsIgnoredFile reports whether a file is hidden, or is an editor's lock file or backup. No glob matches one.
func IsIgnoredFile(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}

// mayHoldData reports whether a file, named from its package's folder, can be content.
func mayHoldData(relative string) bool {
	top, _, _ := strings.Cut(relative, "/")
	return !IsIgnoredFile(path.Base(relative)) && relative != ManifestName && !strings.EqualFold(top, "settings")
}

func (e *envelope) excludes(relative string) bool { return Excludes(e.exclude, relative) }

// PathMatches reports whether a sourcePath names a file, or is a glob that matches it.
func PathMatches(sourcePath, relative string) bool {
	return norm.NFC.String(sourcePath) == norm.NFC.String(relative) || isGlob(sourcePath) && globMatches(sourcePath, relative)
}

// Excludes reports whether the globs of an "exclude" match a file or a folder above it. A glob without a slash applies at any depth.
func Excludes(globs []string, relative string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		return globMatches(glob, relative) || globMatches(glob+"/**", relative)
	})
}

// globMatches takes accents as equal however they are composed.
func globMatches(glob, name string) bool {
	return doublestar.MatchUnvalidated(norm.NFC.String(glob), norm.NFC.String(name))
}

// filesOf returns an envelope's files, named from the package's folder, in the order of their names.
// It needs only the listings of folders, and reads no file.
func (t *tree) filesOf(dir string, e *envelope) ([]string, *fault) {
	if !isGlob(e.sourcePath) {
		return []string{e.sourcePath}, nil
	}
	if _, failure := t.locate(dir, e.sourcePath); failure == nil || failure.code != codeSourceMissing {
		return []string{e.sourcePath}, nil
	}
	glob := path.Clean(e.sourcePath)
	if !isValidGlob(glob) {
		return nil, faultf("PATH_INVALID", "%.200q is neither a file nor a glob; close each [ and {, and use { and ** at most 4 times each", glob)
	}
	start, _ := doublestar.SplitPattern(glob)
	if start == "." {
		start = dir
	} else if found, failure := t.locate(dir, start); failure == nil {
		start = found
	} else {
		return nil, failure
	}
	var matches []string
	t.walk(start, func(folderPath string, listing *folder) {
		for _, entry := range listing.entries {
			name := relativeTo(dir, path.Join(folderPath, entry.Name()))
			if !entry.IsDir() && mayHoldData(name) && t.countMatch(e) && globMatches(glob, name) && !e.excludes(name) {
				matches = append(matches, norm.NFC.String(name))
			}
		}
	})
	switch {
	case t.overLimit:
		return nil, faultf(codeLimit, "the globs go over too many files; start each in its own folder, or raise %s", model.MaxFiles)
	case matches == nil:
		return nil, faultf(codeSourceMissing,
			`%.200q matches no file; "*" stays in one folder, "**/" enters those below it, and letter case counts`, glob)
	}
	slices.Sort(matches)
	return matches, nil
}

// countMatch counts the work of matching one file against an envelope's globs, and reports whether it is within the limit.
func (t *tree) countMatch(e *envelope) bool {
	const matchesPerFile = 200
	t.matches += 1 + len(e.exclude)
	t.overLimit = t.overLimit || t.matches/matchesPerFile > t.limits.Files
	return !t.overLimit
}

func relativeTo(dir, name string) string { return strings.TrimPrefix(name, dir+"/") }

// checkUnlisted warns of each data file that no envelope names, in the folders of the files that one does name.
func (b *assembly) checkUnlisted(p *packageInfo) {
	folders := map[string]bool{}
	for name := range b.listed {
		folders[path.Dir(name)] = true
	}
	var all envelope
	for _, e := range p.envelopes {
		all.exclude = append(all.exclude, e.exclude...)
	}
	// Beyond this many, the warning would cost more than the compilation.
	const mostGlobs = 256
	if len(all.exclude) > mostGlobs {
		return
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		for _, entry := range b.files.list(dir).entries {
			name := path.Join(dir, entry.Name())
			relative := relativeTo(p.dir, name)
			if !b.listed[name] && looksLikeData(entry) && mayHoldData(relative) && b.log.warnings < maxDiagnostics && !all.excludes(relative) {
				b.log.warnf(position{path: name}, "FILE_UNLISTED",
					`no envelope names this file, so it is not in the game; add it to "content" in package.json, or to an envelope's "exclude"`)
			}
		}
	}
}

// looksLikeData leaves out the files that their names mark as drafts or as belonging to tools.
func looksLikeData(entry fs.DirEntry) bool {
	name := entry.Name()
	return entry.Type().IsRegular() && formats.Of(name) != "" &&
		!strings.HasPrefix(name, "_") && !strings.HasSuffix(name, ".schema.json") && name != "package-lock.json"
}
