package scaffold

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/media"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// isMedia reports whether a file is an image, a sound, a video, a font or a model, in a place where a glob finds it.
func isMedia(name string) bool {
	family, _, _ := strings.Cut(media.TypeOf(name), "/")
	steps := strings.Split(name, "/")
	isIgnored := compiler.IsIgnoredFile(path.Base(name)) || slices.ContainsFunc(steps, compiler.IsIgnoredFolder)
	return family != "application" && family != "text" && !isIgnored && !strings.EqualFold(steps[0], "settings")
}

// addAssets gives an envelope to each folder at the top that has media files in or below it.
func (p *planner) addAssets() {
	byFolder := map[string][]string{}
	var covered []string
	for _, file := range p.files {
		folder, _, isBelow := strings.Cut(file.Path, "/")
		if !isBelow {
			folder = "."
		}
		switch {
		case !isMedia(file.Path):
		case p.existing.covers(file.Path):
			covered = append(covered, file.Path)
		case file.Bytes > p.Limits.AssetBytes:
			p.leaveOut(file.Path, "%v", model.OverLimit("its size in bytes", p.Limits.AssetBytes, model.MaxAssetBytes))
		default:
			byFolder[folder] = append(byFolder[folder], file.Path)
		}
	}
	slices.Sort(covered)
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		files := slices.Sorted(slices.Values(byFolder[folder]))
		s := &source{operation: "asset", path: globOf(folder, files), files: files}
		// The new glob must not make public a file that the author has excluded.
		var excluded []string
		for _, name := range covered {
			if compiler.PathMatches(s.path, name) {
				excluded = append(excluded, literalGlob(name))
			}
		}
		if excluded != nil {
			s.set("exclude", textList(excluded))
		}
		s.guess("holds assets, which anyone can fetch once they are live", fmt.Sprintf("it matches media files, such as %.60q", files[0]))
		p.sources = append(p.sources, s)
	}
}

// declareAssets declares the fields of a kind whose values are all paths of assets.
func (p *planner) declareAssets(kind string, fields []*field) {
	for _, f := range fields {
		var missing []string
		for value := range f.values {
			if p.compiled.Snapshot.Definition(content.KindOfAssets, value) == nil {
				missing = append(missing, value)
			}
		}
		subject := kind + "." + f.declaredPath()
		switch {
		case len(missing) == len(f.values), len(p.declarations.Get(kind).Get("assets").Elements()) == mostPaths:
		case missing != nil:
			p.Guesses = append(p.Guesses, Guess{subject, "may name assets, but this is not declared",
				fmt.Sprintf("%d of its %d values are not paths of files, such as %.60q", len(missing), len(f.values), slices.Min(missing))})
		default:
			list := listIn(p.declaration(kind), "assets")
			list.Items = append(list.Items, jsondoc.NewString(f.declaredPath()))
			p.Guesses = append(p.Guesses, Guess{subject, "names assets",
				fmt.Sprintf("all its %d different values are paths of files", len(f.values))})
		}
	}
}
