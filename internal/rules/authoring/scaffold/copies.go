package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// translatedCopy is a data file in a language's folder, and the path of the file that it translates.
type translatedCopy struct {
	*dataFile
	original string
}

// languageFolderOf returns the first folder on a path that has a language's tag as its name, or "".
func languageFolderOf(name string) (folder string) {
	for segment := range strings.SplitSeq(path.Dir(name), "/") {
		folder = path.Join(folder, segment)
		if _, ok := parseLanguage(segment); ok {
			return folder
		}
	}
	return ""
}

func languageOf(folder string) model.Locale {
	tag, _ := parseLanguage(path.Base(folder))
	return tag
}

// sourceFolders returns, by parent, the language's folder that those beside it translate: the English one, or else the largest.
func (p *planner) sourceFolders() map[string]string {
	rank := map[string]int64{}
	for _, file := range p.files {
		if folder := languageFolderOf(file.Path); folder != "" && formats.Of(file.Path) != "" {
			rank[folder]++
			if strings.HasPrefix(string(languageOf(folder)), string(model.DefaultLocale)) {
				rank[folder] += int64(len(p.files))
			}
		}
	}
	chosen := map[string]string{}
	for _, folder := range slices.Sorted(maps.Keys(rank)) {
		if rank[folder] > rank[chosen[path.Dir(folder)]] {
			chosen[path.Dir(folder)] = folder
		}
	}
	return chosen
}

// setCopiesAside finds the folders that hold translated copies of other files, and returns the data files outside them.
func (p *planner) setCopiesAside() (rest []*dataFile) {
	exists, sourceFolders := map[string]bool{}, p.sourceFolders()
	for _, file := range p.files {
		exists[file.Path] = true
	}
	p.copies = map[string][]translatedCopy{}
	for _, file := range p.data {
		folder := languageFolderOf(file.path)
		parent, name := path.Dir(folder), strings.TrimPrefix(file.path, folder+"/")
		for _, dir := range []string{parent, sourceFolders[parent], path.Dir(parent)} {
			if original := path.Join(dir, name); folder != "" && dir != folder && exists[original] {
				p.copies[folder] = append(p.copies[folder], translatedCopy{file, original})
				if p.Infer && dir == sourceFolders[parent] {
					p.sourceLocale = widened(languageOf(dir), nil)
				}
				break
			}
		}
	}
	for _, file := range p.data {
		copies := p.copies[languageFolderOf(file.path)]
		if copies == nil {
			rest = append(rest, file)
		} else if p.Infer && !slices.ContainsFunc(copies, func(c translatedCopy) bool { return c.dataFile == file }) {
			p.leaveOut(file.path, "it is among translated copies, but there is no file of its name to translate")
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(p.copies)) {
		if !p.Infer {
			p.leaveOut(folder, "its files seem to translate others, such as %s; --infer imports them", p.copies[folder][0].original)
		}
	}
	return rest
}

// widened drops the region of a tag, so that "fr-FR" reaches all readers of French. It keeps
// the region if another of the tags has the same language, or if its readers use another script.
func widened(tag model.Locale, all []model.Locale) model.Locale {
	base, _, _ := strings.Cut(string(tag), "-")
	isRival := func(other model.Locale) bool { return other != tag && strings.HasPrefix(string(other)+"-", base+"-") }
	if slices.ContainsFunc(all, isRival) || len(locale.Chain(locale.Prefer(tag), []model.Locale{model.Locale(base)}, "und")) == 0 {
		return tag
	}
	return model.Locale(base)
}

// importCopies makes a translation file of the copies in each language.
func (p *planner) importCopies() {
	all, folders := []model.Locale{p.sourceLocale}, slices.Sorted(maps.Keys(p.copies))
	for _, folder := range folders {
		all = append(all, languageOf(folder))
	}
	documents := map[model.Locale][]*formats.Document{}
	for _, folder := range folders {
		tag := widened(languageOf(folder), all)
		documents[tag] = append(documents[tag], p.readCopies(p.copies[folder])...)
		p.excluded = append(p.excluded, folder)
		p.Guesses = append(p.Guesses, Guess{folder, "is a translation into " + string(tag),
			"its name is a language's, and its files have the names of others, such as " + p.copies[folder][0].original})
	}
	tags := slices.Sorted(maps.Keys(documents))
	changesTo := func(tag model.Locale) *coverage.Changes {
		return coverage.Of(p.compiled.Snapshot).Report(tag, p.sourceLocale).ImportParallel(documents[tag])
	}
	for _, tag := range tags {
		p.declareTexts(changesTo(tag).Undisplayed)
	}
	if !p.compile() {
		return
	}
	for _, tag := range tags {
		changes := changesTo(tag)
		p.Diagnostics = append(p.Diagnostics, changes.Warnings...)
		if !changes.File.Empty() {
			name := p.freePath("translations/" + string(tag) + ".json")
			p.sources = append(p.sources, &source{
				kind: translation.Kind, path: name, artifact: p.packageKey + "." + path.Base(name),
				definitionID: identifier(stemOf(name)+"."+p.packageKey, ""), generated: changes.ApplyTo(nil).Indented(),
			})
		}
	}
}

// readCopies reads each copy in the way that its original is read.
func (p *planner) readCopies(copies []translatedCopy) (documents []*formats.Document) {
	for _, c := range copies {
		originals := slices.DeleteFunc(slices.Clone(p.sources), func(s *source) bool { return s.path != c.original })
		if len(originals) == 0 {
			originals = []*source{{}}
		}
		for _, original := range originals {
			if !p.mayRead() {
				return nil
			}
			document, faults := p.readAs(original, c.dataFile, original.idKeys...)
			p.hold(document.ExpandedBytes)
			if document.Root == nil {
				p.leaveOutFor(c.path, errorsOf(faults)...)
			} else {
				documents = append(documents, document)
			}
		}
	}
	return documents
}

// plainPath matches a path whose fields can be named in a declaration.
var plainPath = regexp.MustCompile(`^[^.\[\]{}*]+(\[\])*(\.[^.\[\]{}*]+(\[\])*)*$`)

// declareTexts makes displayed texts of the paths that a copy translates, by kind, unless they hold keys or addresses.
func (p *planner) declareTexts(pathsByKind map[string][]string) {
	for _, name := range slices.Sorted(maps.Keys(pathsByKind)) {
		paths := slices.DeleteFunc(pathsByKind[name], func(at string) bool {
			words, holdsKey := subjectOf(at)
			isDeclared := func(v *jsondoc.Value) bool { return cmp.Or(v.Get("path"), v).Str() == at }
			return holdsKey || endsWith(words, []string{"url"}) || !plainPath.MatchString(at) || slices.ContainsFunc(
				slices.Concat(p.declarations.Get(name).Get("text").Elements(), p.declarations.Get(name).Get("references").Elements()), isDeclared)
		})
		if len(paths) == 0 || !p.canDeclare(name) {
			continue
		}
		list := listIn(p.declaration(name), "text")
		// A declaration replaces the default texts, except in a kind that the server reads.
		if kind := p.compiled.Snapshot.Kind(name); len(list.Items) == 0 && !kind.Interpreted {
			for _, text := range kind.Text {
				list.Items = append(list.Items, jsondoc.NewString(text.String()))
			}
		}
		paths = paths[:min(len(paths), max(0, mostPaths-len(list.Items)))]
		list.Items = append(list.Items, textList(paths).Items...)
		conclusion := fmt.Sprintf("also displays %.300s", strings.Join(paths, ", "))
		p.Guesses = append(p.Guesses, Guess{name, conclusion, "a translated copy differs there"})
	}
}
