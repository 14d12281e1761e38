package sheet

import "github.com/lorekeep/lorekeep/internal/rules/json/shape"

// reach is the set of things that a value reads, directly or through others.
type reach uint8

const (
	readsLive reach = 1 << iota
	readsSkill
	readsComputedScore
)

var reachNames = []struct {
	reach reach
	name  string
}{
	{readsLive, "live state or carried items"},
	{readsSkill, "a skill or save modifier"},
	{readsComputedScore, "an ability whose score is computed"},
}

// forbid refuses the reference, if there is one, when it reaches any of those things.
func (r *reader) forbid(at shape.Node, source *ref, forbidden reach) {
	r.reachChecks = append(r.reachChecks, func(d *dependencies) {
		for _, thing := range reachNames {
			if d.ofRef(source)&forbidden&thing.reach != 0 {
				at.Failf("may not depend on %s, even through other values", thing.name)
			}
		}
	})
}

// dependencies follows the references of a layout, visiting each element once.
type dependencies struct {
	*reader
	known    map[element]reach
	visiting map[element]bool
}

// checkDependencies refuses cycles, which would keep the evaluator from ending,
// and then runs the checks that forbid queued.
func (r *reader) checkDependencies() {
	d := &dependencies{reader: r, known: map[element]reach{}, visiting: map[element]bool{}}
	for _, derived := range r.Derived {
		d.of(element{kindDerived, derived.ID})
	}
	for _, skill := range r.Skills {
		d.of(element{kindSkill, skill.ID})
	}
	for _, save := range r.Saves {
		d.of(element{kindSave, save.ID})
	}
	for _, check := range r.reachChecks {
		check(d)
	}
}

func (d *dependencies) of(e element) reach {
	if known, found := d.known[e]; found {
		return known
	}
	if d.visiting[e] {
		d.nodes[e].Failf("the %s %q depends on itself", e.kind, e.id)
		return 0
	}
	d.visiting[e] = true
	d.known[e] = d.visit(e)
	return d.known[e]
}

func (d *dependencies) visit(e element) reach {
	switch e.kind {
	case kindDerived:
		derived := find(d.Layout, kindDerived, d.Derived, e.id)
		if derived.lookup.state != "" {
			return readsLive
		}
		return d.ofRefs(derived.of)
	case kindAbility:
		if ability := d.ability(e.id); ability != nil && ability.Computed() {
			return readsComputedScore | d.ofRefs(ability.value)
		}
		return 0
	}
	skill := d.skill(e.kind, e.id)
	found := readsSkill | d.of(element{kindAbility, skill.Ability}) | d.ofRef(d.proficiency) | d.ofRef(skill.limit)
	if rule := d.untrainedOf(skill); rule != nil {
		found |= d.ofRef(rule.add)
	}
	return found
}

func (d *dependencies) ofRefs(refs []ref) (found reach) {
	for i := range refs {
		found |= d.ofRef(&refs[i])
	}
	return found
}

func (d *dependencies) ofRef(source *ref) (found reach) {
	if source == nil {
		return 0
	}
	switch source.key {
	case refLivePool, refLiveTrack, refItemStat:
		return readsLive
	case refDerived, refAbilityScore, refAbilityMod, refSkillMod, refSaveMod:
		return d.of(element{refTargets[source.key], source.id})
	case refModFromField:
		for _, value := range d.Field(source.id).Values {
			found |= d.of(element{kindAbility, value})
		}
	}
	return found
}
