package compiler

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/versionrange"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// discovery is every package and setting in the roots.
type discovery struct {
	packages []*packageInfo
	settings []*setting
	// versions holds the selectable packages of each key, highest first.
	versions map[string][]*packageInfo
}

func discover(files *tree, roots []string, log *diagnostics) *discovery {
	if len(roots) == 0 {
		roots = []string{"."}
	}
	found := &discovery{versions: map[string][]*packageInfo{}}
	var dirs []string
	for _, root := range roots {
		dirs = append(dirs, found.packageFolders(files, path.Clean(strings.ReplaceAll(root, `\`, "/")), log)...)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		p := readPackage(files, dir)
		found.packages = append(found.packages, p)
		settings := readSettings(files, dir)
		found.settings = append(found.settings, settings...)
		if files.overLimit {
			log.add(p.faults...)
			for _, s := range settings {
				log.add(s.faults...)
			}
			return nil
		}
	}
	found.indexPackages()
	found.checkSettingKeys()
	return found
}

func (d *discovery) packageFolders(files *tree, root string, log *diagnostics) []string {
	listing := files.list(root)
	switch {
	case errors.Is(listing.err, fs.ErrNotExist):
		log.warnf(position{path: root}, "PACKAGE_ROOT_MISSING", "there is no such folder")
		return nil
	case listing.err != nil:
		log.errorf(position{path: root}, "PACKAGE_PROVIDER_FAILED", "this cannot be read as a folder: %v", causeOf(listing.err))
		return nil
	case holdsManifest(listing):
		return []string{root}
	}
	var dirs []string
	for _, entry := range listing.entries {
		switch dir := path.Join(root, entry.Name()); {
		case entry.Type()&fs.ModeSymlink != 0:
			if _, err := fs.Stat(files.fsys, path.Join(dir, ManifestName)); err == nil {
				refusal := position{path: dir}.errorf("PACKAGE_LINK_REJECTED",
					"this package folder is a symbolic link; put a copy here, or name its real folder as a root")
				d.packages = append(d.packages, &packageInfo{dir: dir, faults: []model.Diagnostic{refusal}})
			}
		case entry.IsDir() && holdsManifest(files.list(dir)):
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// holdsManifest ignores case, so that "Package.json" is pointed out and not skipped.
func holdsManifest(listing *folder) bool {
	entry, _ := listing.find(ManifestName)
	return entry != nil
}

func readSettings(files *tree, packageDir string) []*setting {
	var settings []*setting
	readEntry := func(dir string, entry fs.DirEntry) {
		name := path.Join(dir, entry.Name())
		switch {
		case files.overLimit, strings.HasPrefix(entry.Name(), "."):
			// Editors and macOS leave their own files here, such as ".#a.json" and "._a.json".
		case entry.Type()&fs.ModeSymlink != 0:
			refusal := position{path: name}.errorf("SETTING_PATH_INVALID",
				"this is a symbolic link, which could lead out of the package; put a copy here")
			settings = append(settings, &setting{path: name, faults: []model.Diagnostic{refusal}})
		case entry.Type().IsRegular() && strings.EqualFold(path.Ext(name), ".json"):
			settings = append(settings, readSetting(files, name))
		}
	}
	for _, top := range files.list(packageDir).byFold["settings"] {
		if !top.IsDir() {
			readEntry(packageDir, top)
			continue
		}
		files.walk(path.Join(packageDir, top.Name()), func(dir string, listing *folder) {
			for _, entry := range listing.entries {
				readEntry(dir, entry)
			}
		})
	}
	return settings
}

func (d *discovery) indexPackages() {
	byFold, byRef := map[string][]*packageInfo{}, map[model.PackageRef][]*packageInfo{}
	for _, p := range d.packages {
		if p.selectable {
			d.versions[p.Key] = append(d.versions[p.Key], p)
			byRef[p.PackageRef] = append(byRef[p.PackageRef], p)
			if len(d.versions[p.Key]) == 1 {
				byFold[strings.ToLower(p.Key)] = append(byFold[strings.ToLower(p.Key)], p)
			}
		}
	}
	for _, versions := range d.versions {
		for _, p := range versions {
			if other := firstOther(byRef[p.PackageRef], func(q *packageInfo) bool { return q == p }); other != nil {
				p.faults = append(p.faults, p.keyAt.errorf("PACKAGE_DUPLICATE", "%s is also in %q; remove one, or change its version", p, other.dir))
			}
			if other := firstOther(byFold[strings.ToLower(p.Key)], func(q *packageInfo) bool { return q.Key == p.Key }); other != nil {
				p.faults = append(p.faults, p.keyAt.errorf("PACKAGE_ID_CASE_COLLISION",
					"%q differs only in letter case from %q in %q; rename one", p.Key, other.Key, other.dir))
			}
		}
		slices.SortStableFunc(versions, func(a, b *packageInfo) int {
			return cmp.Or(versionrange.Compare(b.version, a.version), strings.Compare(b.Version, a.Version))
		})
	}
}

func firstOther[T any](group []*T, isSelf func(*T) bool) *T {
	for _, member := range group {
		if !isSelf(member) {
			return member
		}
	}
	return nil
}

func (d *discovery) checkSettingKeys() {
	byFold := map[string][]*setting{}
	for _, s := range d.settings {
		byFold[strings.ToLower(s.key)] = append(byFold[strings.ToLower(s.key)], s)
	}
	for _, s := range d.settings {
		if other := firstOther(byFold[strings.ToLower(s.key)], func(o *setting) bool { return o == s }); other != nil && s.key != "" {
			s.faults = append(s.faults,
				s.keyAt.errorf("SETTING_DUPLICATE", "the setting %q is also in %q; remove or rename one", other.key, other.path))
		}
	}
}

// chooseSetting returns the setting that key names, or the only one for "". Otherwise it logs why and returns nil.
func (d *discovery) chooseSetting(key string, log *diagnostics) *setting {
	if d == nil {
		return nil
	}
	var keys []string
	var unnamed []model.Diagnostic
	for _, s := range d.settings {
		if s.key == "" {
			unnamed = append(unnamed, s.faults...)
		} else {
			keys = append(keys, s.key)
		}
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	if key == "" && len(keys) == 1 && unnamed == nil {
		key = keys[0]
	}
	i := slices.IndexFunc(d.settings, func(s *setting) bool { return key != "" && s.key == key })
	if i < 0 {
		d.explainNoSetting(key, keys, unnamed, log)
		return nil
	}
	for _, s := range d.settings {
		if s.key == key {
			log.add(s.faults...)
		} else {
			log.addAsWarnings(s.faults, "this is not the setting being compiled")
		}
	}
	return d.settings[i]
}

func (d *discovery) explainNoSetting(key string, keys []string, unnamed []model.Diagnostic, log *diagnostics) {
	switch {
	case unnamed != nil:
		// The one that is wanted may be among these.
		log.add(unnamed...)
	case len(d.packages) == 0 && log.failed():
		// An unreadable root is the reason.
	case len(d.packages) == 0:
		log.errorf(position{}, "PACKAGE_NOT_FOUND", "no package.json is in the given folders or directly below them; `lorekeep init` writes one")
	case len(keys) == 0:
		log.errorf(position{path: path.Join(d.packages[0].dir, ManifestName)}, "SETTING_NOT_FOUND",
			`no package has a setting; add settings/default.json with {"settingId": "default", "packages": [{"packageId": %q}]}`,
			cmp.Or(d.packages[0].Key, "my.game"))
	case key == "":
		log.errorf(position{}, "SETTING_AMBIGUOUS", "there are several settings (%s); choose one with --setting", listed(keys))
		return
	default:
		log.errorf(position{}, "SETTING_NOT_FOUND", "there is no setting %.140q, only %s%s", key, listed(keys), shape.Suggest(key, keys))
		return
	}
	for _, p := range d.packages {
		log.add(p.faults...)
	}
}

// reportPackages reports each package's own faults: as errors if the setting
// selects it or might have, and otherwise as warnings. A failed resolution has
// no selected packages.
func (d *discovery) reportPackages(selected []*packageInfo, s *setting, log *diagnostics) {
	used, wanted := map[model.PackageRef]bool{}, map[string]bool{}
	for _, p := range selected {
		used[p.PackageRef], wanted[p.Key] = true, true
	}
	if selected == nil {
		d.markReachable(s.packages, wanted)
	}
	for _, p := range d.packages {
		switch {
		case used[p.PackageRef], wanted[p.Key] && (selected == nil || !p.selectable), selected == nil && p.Key == "":
			log.add(p.faults...)
		default:
			log.addAsWarnings(p.faults, "the setting does not use this package")
		}
	}
}

// markReachable marks every key that some choice of versions could need.
func (d *discovery) markReachable(requirements []requirement, keys map[string]bool) {
	for _, r := range requirements {
		if !keys[r.key] {
			keys[r.key] = true
			for _, p := range d.versions[r.key] {
				d.markReachable(p.dependencies, keys)
			}
		}
	}
}
