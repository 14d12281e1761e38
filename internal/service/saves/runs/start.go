package runs

import (
	"cmp"
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/adoption"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/model"
)

// Choice is what a player starts a run with. What is nil takes its default.
type Choice struct {
	Revision        *string  `json:",omitempty"`
	Mode            *string  `json:",omitempty"`
	Ruleset         *string  `json:",omitempty"`
	RulesetVersion  *int     `json:",omitempty"`
	Layers          []string `json:",omitempty"`
	ServerAuthority bool     `json:",omitempty"`
}

// Outcome is a run as a command left it.
type Outcome struct {
	Run *model.Run
	// Replayed is set when the command had been carried out before, and this is its first answer.
	Replayed bool
}

// Start begins a run.
func (s *Service) Start(ctx context.Context, player model.Player, choice Choice, retryKey string) (Outcome, error) {
	if err := saves.CheckAuthority(ctx, &model.Run{ServerAuthority: choice.ServerAuthority}); err != nil {
		return Outcome{}, err
	}
	// A retry gets its first answer even if the choice would be refused by now.
	var run *model.Run
	release, refused := s.releaseOf(ctx, player.World, choice.Revision)
	if release != nil {
		run, refused = s.plan(ctx, player, release, choice)
	}
	command := saves.Command[Choice]{Player: player, RetryKey: retryKey, Operation: "runStart", Input: choice}
	started, replayed, err := saves.Once(ctx, s.database, s.now, command, func(tx *db.Session) (*model.Run, error) {
		if release == nil {
			return nil, refused
		}
		// A pruned revision is reported first, since that may be why planning failed.
		if err := cmp.Or(protectRevision(tx, player.Setting, release.Revision.Hash), refused); err != nil {
			return nil, err
		}
		return run, s.create(ctx, tx, run)
	})
	return Outcome{started, replayed}, err
}

// protectRevision keeps a revision from being pruned until the transaction ends, and
// refuses a revision that was pruned after its release was read.
func protectRevision(tx *db.Session, setting, hash string) error {
	isStored, err := tx.Pruning(setting).ProtectRevision(hash)
	if err == nil && !isStored {
		return model.Refusef(model.CodeNotFound, "revision %s has just been pruned; choose another", hash).At("revision")
	}
	return err
}

func (s *Service) create(ctx context.Context, tx *db.Session, run *model.Run) error {
	count, err := tx.Runs().Count(run.Player)
	if err != nil {
		return err
	}
	if count >= s.maxRuns {
		return model.OverLimit("the number of one player's runs", int64(s.maxRuns), model.MaxRuns)
	}
	run.CreatedAt = s.now()
	run.UpdatedAt = run.CreatedAt
	if err := tx.Runs().Create(run); err != nil {
		return err
	}
	return s.audit(ctx, tx, "runStart", run, "started")
}

// plan makes the run that a choice asks for.
func (s *Service) plan(ctx context.Context, player model.Player, release *model.Release, choice Choice) (*model.Run, error) {
	snapshot, err := s.content.Snapshot(ctx, release.Revision)
	if err != nil {
		return nil, err
	}
	run := &model.Run{SaveRef: model.SaveRef{Player: player}, Revision: release.Revision.Hash, EditVersion: 1}
	run.ServerAuthority = choice.ServerAuthority
	if err := chooseMode(run, snapshot.Whole(), release.Launch, choice.Mode); err != nil {
		return nil, err
	}
	return run, s.chooseRuleset(ctx, run, snapshot, choice)
}

// releaseOf returns a world's release, or the latest one of a revision that its
// players may read. A key can read other channels too, but must not start a run on their revisions.
func (s *Service) releaseOf(ctx context.Context, world model.World, hash *string) (*model.Release, error) {
	current := s.content.Current(ctx, world)
	switch {
	case current == nil:
		return nil, publishing.NotReleased(world)
	case hash == nil || *hash == current.Revision.Hash:
		return current, nil
	}
	release, err := db.Query(ctx, s.database, func(session *db.Session) (*model.Release, error) {
		return session.Releases().LatestOf(world.Setting, *hash, []string{model.LiveChannel, world.Channel})
	})
	if release == nil && err == nil {
		return nil, model.Refusef(model.CodeNotFound, "setting %q has released no revision %.80q to the players of channel %q",
			world.Setting, *hash, world.Channel).At("revision")
	}
	return release, err
}

func chooseMode(run *model.Run, snapshot *content.Snapshot, launch *model.Launch, chosen *string) error {
	if launch != nil {
		run.Mode, run.Launch = launch.ModeID, new(*launch)
	}
	if chosen == nil || *chosen == run.Mode {
		return nil
	}
	if snapshot.Definition(adoption.KindModes, *chosen) == nil {
		return model.Refusef(adoption.CodeModeMissing, "the revision has no mode %.80q", *chosen).At("mode")
	}
	run.Mode = *chosen
	if launch != nil {
		run.Launch.ModeID = *chosen
	}
	return nil
}

func (s *Service) chooseRuleset(ctx context.Context, run *model.Run, snapshot *content.Snapshot, choice Choice) error {
	if choice.Ruleset == nil {
		if len(choice.Layers) > 0 || choice.RulesetVersion != nil {
			return model.Refusef(model.CodeInvalidInput, "layers and rulesetVersion need a ruleset").At("ruleset")
		}
		return nil
	}
	rules := ruleset.FromSnapshot(snapshot, *choice.Ruleset)
	if rules == nil {
		var err error
		rules, err = s.fromLibrary(ctx, *choice.Ruleset, choice.RulesetVersion)
		if err != nil {
			return err
		}
		run.LibraryVersion = rules.Version
	}
	if choice.RulesetVersion != nil && *choice.RulesetVersion != rules.Version {
		return model.Refusef(adoption.CodeRulesetMissing,
			"the run would take version %d of the ruleset %q, not %d; a revision's own ruleset comes before the library's",
			rules.Version, rules.Key, *choice.RulesetVersion).At("rulesetVersion")
	}
	if refusals := rules.CheckChoice(choice.Layers).Refusals; len(refusals) > 0 {
		return refusals[0].At("layers")
	}
	run.Ruleset, run.Layers = rules.Key, inDeclaredOrder(rules, choice.Layers)
	return nil
}

func (s *Service) fromLibrary(ctx context.Context, key string, version *int) (*ruleset.Ruleset, error) {
	wanted, missing := library.CurrentVersion, MissingRuleset(key)
	if version != nil {
		wanted = *version
		missing = model.Refusef(adoption.CodeRulesetMissing, "the library has no version %d of a ruleset %.80q", *version, key).
			At("rulesetVersion")
	}
	source, err := s.library.Source(ctx, key, wanted)
	switch {
	case err != nil:
		return nil, err
	case source == nil || version != nil && *version < 1:
		return nil, missing
	}
	return source.Ruleset, nil
}

// MissingRuleset refuses the input field "ruleset" for naming none.
func MissingRuleset(key string) error {
	return model.Refusef(adoption.CodeRulesetMissing, "neither the revision nor the library has a ruleset %.80q", key).At("ruleset")
}

func inDeclaredOrder(rules *ruleset.Ruleset, keys []string) []string {
	var ordered []string
	for _, layer := range rules.Layers {
		if slices.Contains(keys, layer.Key) {
			ordered = append(ordered, layer.Key)
		}
	}
	return ordered
}
