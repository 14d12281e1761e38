package sheet

import "github.com/lorekeep/lorekeep/model"

// maxExamples bounds what a survey keeps, for each step and each kind of effect.
const maxExamples = 3

// Survey adds up what migrating would do to any number of characters, in bounded memory.
type Survey struct {
	// Sheets counts the characters, Outdated those stored in an older layout,
	// Newer those stored in a later one, and Changed those that a step changes.
	Sheets, Outdated, Newer, Changed int
	// TooLarge counts those that could not be saved again once migrated.
	TooLarge int
	Steps    []*StepSurvey

	byStep map[Step]*StepSurvey
}

// DryRun is the survey of one version of a ruleset over stored sheets.
type DryRun struct {
	*Survey
	RulesetKey             string
	RulesetVersion, Layout int
	// InRuns counts the sheets that meet the new version only if their run adopts it.
	InRuns int
}

// StepSurvey counts the characters that one step found something in.
type StepSurvey struct {
	PlacedStep
	Touched, FellToElse, TargetTaken, Dropped int
	Examples                                  []Example
}

// Example is one step's effect on one character.
type Example struct {
	Effect
	Of model.SaveRef
}

// NewSurvey starts a survey of a layout's migrations.
func NewSurvey(layout *Layout) *Survey {
	survey := &Survey{byStep: map[Step]*StepSurvey{}}
	for _, step := range layout.Steps() {
		survey.byStep[step.Step] = &StepSurvey{PlacedStep: step}
		survey.Steps = append(survey.Steps, survey.byStep[step.Step])
	}
	return survey
}

// Add migrates a character and counts the effects. The layout is the survey's, narrowed or not.
func (s *Survey) Add(layout *Layout, stored Character, of model.SaveRef) {
	read, effects := layout.Migrate(stored)
	changed := false
	for _, effect := range effects {
		s.byStep[effect.Step.Step].add(Example{effect, of})
		changed = changed || effect.Outcome != TargetTaken || isLive(effect.Step)
	}
	s.Sheets++
	countIf(&s.Outdated, stored.Layout() < layout.Version)
	countIf(&s.Newer, stored.Layout() > layout.Version)
	countIf(&s.Changed, changed)
	countIf(&s.TooLarge, sizeOf(read.Document) > MaxBytes || sizeOf(read.Live) > MaxBytes)
}

func (s *StepSurvey) add(example Example) {
	s.Touched++
	countIf(&s.FellToElse, example.FellToElse)
	countIf(&s.TargetTaken, example.Outcome == TargetTaken)
	countIf(&s.Dropped, example.Outcome == Dropped)
	alike := 0
	for _, kept := range s.Examples {
		countIf(&alike, kept.Outcome == example.Outcome && kept.FellToElse == example.FellToElse)
	}
	if alike < maxExamples {
		s.Examples = append(s.Examples, example)
	}
}

func countIf(counter *int, holds bool) {
	if holds {
		*counter++
	}
}
