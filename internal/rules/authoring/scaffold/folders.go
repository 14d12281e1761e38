package scaffold

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// containerNames are names of folders that group kinds, and so are no kind themselves if they have folders in them.
var containerNames = []string{
	"assets", "config", "configs", "content", "data", "database", "db", "definitions", "defs", "gamedata", "json", "packs", "resources",
	"source", "src", "yaml",
}

// addDefinitionFolders gives one envelope to each folder, at or below dir, that has a file for each definition.
// It takes the files below dir, and returns those that are in no such folder.
func (p *planner) addDefinitionFolders(dir string, files []*dataFile) (rest []*dataFile) {
	objects := slices.DeleteFunc(slices.Clone(files), func(f *dataFile) bool { return !f.root.Is(jsondoc.Object) || isMarked(f) })
	if p.isDefinitionFolder(dir, objects) {
		return p.addDefinitionFolder(dir, objects, files)
	}
	groups := byChildFolder(dir, files)
	rest = groups[dir]
	delete(groups, dir)
	for _, child := range slices.Sorted(maps.Keys(groups)) {
		rest = append(rest, p.addDefinitionFolders(child, groups[child])...)
	}
	return rest
}

// isMarked reports whether the name of a file marks it as no definition, as "_folder.yml" does.
func isMarked(file *dataFile) bool { return strings.HasPrefix(path.Base(file.path), "_") }

// byChildFolder groups files by the folder directly in dir that they are below. Those in dir itself are under dir.
func byChildFolder(dir string, files []*dataFile) map[string][]*dataFile {
	groups := map[string][]*dataFile{}
	for _, file := range files {
		group := dir
		if child, _, isBelow := strings.Cut(strings.TrimPrefix(file.path, dir+"/"), "/"); isBelow {
			group = path.Join(dir, child)
		}
		groups[group] = append(groups[group], file)
	}
	return groups
}

// isDefinitionFolder reports whether the objects below a folder are alike enough to be of one kind.
func (p *planner) isDefinitionFolder(dir string, objects []*dataFile) bool {
	groups := byChildFolder(dir, objects)
	hasFolders := len(groups) > 1 || groups[dir] == nil
	isContainer := dir == "." || slices.Contains(containerNames, strings.ToLower(strings.TrimLeft(path.Base(dir), "_")))
	switch {
	case len(objects) == 0, p.keepsFirstRules(), hasFolders && isContainer:
		return false
	case len(objects) == 1:
		return !isContainer && !hasFolders && keyFieldOf(objects) != ""
	case len(groups) == 1 && hasFolders:
		return false // The one folder below gives the name.
	}
	if keys, _ := keysOfFiles(objects); 10*len(distinct(keys)) < 9*len(keys) {
		return false
	}
	// Each group must have about the fields that all have together, counting those one level down.
	usual := usualFields(objects, true)
	for _, group := range groups {
		own := usualFields(group, true)
		if 2*countShared(own, usual) <= max(len(own), len(usual)) && len(group) > 1 {
			return false
		}
	}
	usual = usualFields(objects, false)
	shared, all := 0, 0
	for _, file := range objects {
		shared, all = shared+countShared(fieldsOf(file.root, false), usual), all+len(file.root.Members)
	}
	return shared > 0 && 3*shared >= all
}

func fieldsOf(object *jsondoc.Value, withInner bool) map[string]bool {
	fields := map[string]bool{}
	for _, member := range object.Members {
		if strings.HasPrefix(member.Key, "$") {
			continue
		}
		fields[member.Key] = true
		for _, inner := range member.Value.Members {
			if withInner {
				fields[member.Key+"."+inner.Key] = true
			}
		}
	}
	return fields
}

// usualFields returns the fields that more than half of the files have.
func usualFields(files []*dataFile, withInner bool) map[string]bool {
	counts, usual := map[string]int{}, map[string]bool{}
	for _, file := range files {
		for field := range fieldsOf(file.root, withInner) {
			counts[field]++
			if 2*counts[field] > len(files) {
				usual[field] = true
			}
		}
	}
	return usual
}

func countShared(a, b map[string]bool) (count int) {
	for field := range a {
		if b[field] {
			count++
		}
	}
	return count
}

func rootsOf(files []*dataFile) (roots []*jsondoc.Value) {
	for _, file := range files {
		roots = append(roots, file.root)
	}
	return roots
}

// keyFieldOf returns the field of a usual name that tells the files apart, or "".
func keyFieldOf(files []*dataFile) string {
	for _, field := range usualKeys {
		if areKeys(keysOf(rootsOf(files), field)) {
			return field
		}
	}
	return ""
}

// keysOfFiles returns the key of each file, and the field that holds it, which is "" if the keys are the files' names.
func keysOfFiles(files []*dataFile) (keys []string, field string) {
	for _, file := range files {
		keys = append(keys, stemOf(file.path))
	}
	field = keyFieldOf(files)
	if field == "" && !areKeys(keys) && areKeys(keysOf(rootsOf(files), "_id")) {
		field = "_id"
	}
	if field != "" {
		keys = keysOf(rootsOf(files), field)
	}
	return keys, field
}

// addDefinitionFolder adds the envelope for the objects among a folder's files, and returns the files that are still to be listed.
func (p *planner) addDefinitionFolder(dir string, objects, files []*dataFile) (rest []*dataFile) {
	s := &source{kind: strings.ToLower(strings.TrimSpace(path.Base(dir))), folder: dir}
	if dir == "." {
		s.kind = strings.ToLower(p.packageKey)
	}
	for _, file := range objects {
		s.files = append(s.files, file.path)
	}
	s.path = globOf(dir, s.files)
	keys, field := keysOfFiles(objects)
	s.keys = keys
	if field != "" {
		s.idKeys = []string{field}
	}
	s.set("each", jsondoc.NewString("file"))
	exclude := []string{"_*"}
	if slices.ContainsFunc(s.files, func(name string) bool { return strings.Contains("/"+name, "/_") }) {
		exclude = []string{"_*.*"} // "_*" would also leave out a folder such as "_source".
	}
	for _, file := range files {
		switch {
		case isMarked(file):
			p.report(model.SeverityWarning, CodeSkipped, file.path,
				`left out: in a folder of definitions, a name that starts with "_" marks another file`)
		case !file.root.Is(jsondoc.Object):
			rest = append(rest, file)
		}
	}
	s.set("exclude", textList(exclude))
	p.sources = append(p.sources, s)
	return rest
}
