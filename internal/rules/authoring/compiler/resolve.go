package compiler

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// maxResolveSteps stops a search that would take exponential time.
const maxResolveSteps = 5_000_000

// demand is a requirement, with the chain of packages that led to it.
type demand struct {
	requirement
	// by is the package that asks, or nil for the setting. cause is the demand that selected by.
	by    *packageInfo
	cause *demand
}

// unsatisfied is a key for which no version could be taken.
type unsatisfied struct {
	demands []*demand
	// depth is how many packages had been chosen. Only the failure with the greatest
	// depth is reported, because other choices avoided the earlier ones.
	depth int
}

type resolver struct {
	found   *discovery
	setting *setting
	demands map[string][]*demand
	chosen  map[string]*packageInfo
	// open holds the demanded keys that are not chosen yet, in ordinal order.
	open    []string
	steps   int
	deepest *unsatisfied
}

// resolve returns the setting's packages in the order of application, or nil.
func resolve(found *discovery, s *setting, log *diagnostics) []*packageInfo {
	r := &resolver{found: found, setting: s, demands: map[string][]*demand{}, chosen: map[string]*packageInfo{}}
	for _, wanted := range s.packages {
		r.push(&demand{requirement: wanted})
	}
	// Each of these fails whatever else is chosen, so all are reported at once.
	possible := len(r.open) > 0
	for _, key := range r.open {
		if !slices.ContainsFunc(found.versions[key], r.fits) {
			r.explain(&unsatisfied{demands: r.demands[key]}, log)
			possible = false
		}
	}
	if !possible {
		return nil
	}
	if !r.search() {
		if r.steps > maxResolveSteps {
			log.errorf(s.packagesAt, "RESOLUTION_TOO_COMPLEX", "no set of versions was found in %d steps; narrow the version ranges",
				maxResolveSteps)
		}
		if r.deepest != nil {
			r.explain(r.deepest, log)
		}
		return nil
	}
	r.checkConflicts(log)
	return order(s, r.chosen, log)
}

func (r *resolver) fits(p *packageInfo) bool {
	r.steps += 1 + len(r.demands[p.Key])
	return !slices.ContainsFunc(r.demands[p.Key], func(d *demand) bool { return !d.versions.Contains(p.version) })
}

func (r *resolver) push(d *demand) {
	r.demands[d.key] = append(r.demands[d.key], d)
	if len(r.demands[d.key]) == 1 {
		i, _ := slices.BinarySearch(r.open, d.key)
		r.open = slices.Insert(r.open, i, d.key)
	}
}

func (r *resolver) pop(key string) {
	r.demands[key] = r.demands[key][:len(r.demands[key])-1]
	if len(r.demands[key]) == 0 {
		i, _ := slices.BinarySearch(r.open, key)
		r.open = slices.Delete(r.open, i, i+1)
	}
}

// search chooses the first open key's highest version that leads to a
// solution. When it fails, it leaves the resolver as it found it.
func (r *resolver) search() bool {
	if len(r.open) == 0 {
		return true
	}
	key := r.open[0]
	r.open = r.open[1:]
	anyFits := false
	for _, candidate := range r.found.versions[key] {
		if r.steps > maxResolveSteps {
			anyFits = true
			break
		}
		if r.fits(candidate) {
			anyFits = true
			if r.try(candidate) {
				return true
			}
		}
	}
	if !anyFits {
		r.noteUnsatisfied(key)
	}
	r.open = slices.Insert(r.open, 0, key)
	return false
}

func (r *resolver) try(candidate *packageInfo) bool {
	r.chosen[candidate.Key] = candidate
	r.steps += len(candidate.dependencies)
	consistent := true
	for _, needed := range candidate.dependencies {
		r.push(&demand{needed, candidate, r.demands[candidate.Key][0]})
		if taken := r.chosen[needed.key]; consistent && taken != nil && !needed.versions.Contains(taken.version) {
			r.noteUnsatisfied(needed.key)
			consistent = false
		}
	}
	if consistent && r.search() {
		return true
	}
	for _, needed := range candidate.dependencies {
		r.pop(needed.key)
	}
	delete(r.chosen, candidate.Key)
	return false
}

func (r *resolver) noteUnsatisfied(key string) {
	if r.deepest == nil || len(r.chosen) > r.deepest.depth {
		r.deepest = &unsatisfied{slices.Clone(r.demands[key]), len(r.chosen)}
	}
}

func (r *resolver) explain(end *unsatisfied, log *diagnostics) {
	const mostChains = 10
	last := end.demands[len(end.demands)-1]
	var chains strings.Builder
	for _, d := range end.demands[max(0, len(end.demands)-mostChains):] {
		chains.WriteString("\n  " + r.chain(d))
	}
	var available []string
	for _, p := range r.found.versions[last.key] {
		available = append(available, p.Version)
	}
	switch {
	case available == nil && slices.ContainsFunc(r.found.packages, func(p *packageInfo) bool { return p.Key == last.key }):
		log.errorf(last.at, "PACKAGE_MISSING", "the package %q cannot be used until its package.json is mended:%s", last.key, &chains)
	case available == nil && slices.ContainsFunc(r.found.packages, func(p *packageInfo) bool { return p.Key == "" }):
		log.errorf(last.at, "PACKAGE_MISSING",
			"the package %q was not found, but may be one whose package.json is at fault; mend that first:%s", last.key, &chains)
	case available == nil:
		suggestion := ""
		if log.errors < maxSuggestions {
			suggestion = shape.Suggest(last.key, slices.Sorted(maps.Keys(r.found.versions)))
		}
		log.errorf(last.at, "PACKAGE_MISSING", "the package %q is in none of the given folders%s%s", last.key, suggestion, &chains)
	default:
		log.errorf(last.at, "VERSION_UNSATISFIED", "no version of %q (there are %s) fits all that is asked; add one, or widen a range:%s",
			last.key, listed(available), &chains)
	}
}

// chain tells who asked for what, starting from the setting.
func (r *resolver) chain(d *demand) string {
	links := []string{d.String()}
	for ; d.by != nil; d = d.cause {
		links = append(links, d.by.String())
	}
	slices.Reverse(links)
	return fmt.Sprintf("setting %s -> %s", r.setting.key, strings.Join(links, " -> "))
}

// checkConflicts runs after the search: a conflict never changes a choice.
func (r *resolver) checkConflicts(log *diagnostics) {
	for _, key := range slices.Sorted(maps.Keys(r.chosen)) {
		p := r.chosen[key]
		for _, conflict := range p.conflicts {
			if other := r.chosen[conflict.key]; other != nil && other != p && conflict.versions.Contains(other.version) {
				log.errorf(conflict.at, "PACKAGE_CONFLICT", "%s cannot be used with %s; drop one, or ask for versions that agree:\n  %s\n  %s",
					p, other, r.chain(r.demands[key][0]), r.chain(r.demands[other.Key][0]))
			}
		}
	}
}
