package compiler

import (
	"maps"
	"slices"
	"strings"
)

// order takes the setting's packages as listed. Each goes in together with its
// dependencies that are not placed yet: those are visited in ordinal order,
// depth first. It returns nil if there is a cycle.
func order(s *setting, chosen map[string]*packageInfo, log *diagnostics) []*packageInfo {
	o := &orderer{chosen: chosen, placed: map[string]bool{}, visiting: map[string]bool{}, log: log}
	gathered := map[string]bool{}
	for _, listed := range s.packages {
		group := withDependencies(listed.key, chosen, gathered)
		slices.Sort(group)
		for _, key := range group {
			if !o.visit(key) {
				return nil
			}
		}
	}
	return o.ordered
}

// withDependencies returns key and all that it depends on, except what is in seen, and adds them to seen.
func withDependencies(key string, chosen map[string]*packageInfo, seen map[string]bool) []string {
	var keys []string
	for pending := []string{key}; len(pending) > 0; pending = pending[1:] {
		if key := pending[0]; !seen[key] {
			seen[key], keys = true, append(keys, key)
			for _, needed := range chosen[key].dependencies {
				pending = append(pending, needed.key)
			}
		}
	}
	return keys
}

type orderer struct {
	chosen           map[string]*packageInfo
	placed, visiting map[string]bool
	trail            []string
	ordered          []*packageInfo
	log              *diagnostics
}

func (o *orderer) visit(key string) bool {
	if o.placed[key] {
		return true
	}
	o.visiting[key], o.trail = true, append(o.trail, key)
	dependencies := map[string]position{}
	for _, needed := range o.chosen[key].dependencies {
		dependencies[needed.key] = needed.at
	}
	for _, needed := range slices.Sorted(maps.Keys(dependencies)) {
		if o.visiting[needed] {
			cycle := strings.Join(o.trail[slices.Index(o.trail, needed):], " -> ")
			o.log.errorf(dependencies[needed], "DEPENDENCY_CYCLE", "these packages depend on each other: %s -> %s; remove one dependency",
				cycle, needed)
			return false
		}
		if !o.visit(needed) {
			return false
		}
	}
	o.visiting[key], o.trail = false, o.trail[:len(o.trail)-1]
	o.placed[key], o.ordered = true, append(o.ordered, o.chosen[key])
	return true
}
