package publishing

import (
	"context"
	"fmt"
	"strings"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/typedschema"
	"github.com/lorekeep/lorekeep/model"
)

// CodeBreakingChange refuses a release that would break clients of the channel's typed schema.
const CodeBreakingChange = "BREAKING_CHANGE"

// checkBreakingStored applies Move.FailOnBreaking to a stored revision. The channel must be locked.
func (s *Service) checkBreakingStored(tx *db.Session, move Move, current, next *model.Release) error {
	if !move.FailOnBreaking {
		return nil
	}
	after, err := s.SnapshotIn(tx, move.Setting, next.Revision.Hash)
	if err != nil {
		return err
	}
	return s.checkBreakingLocked(tx, move, current, after)
}

// checkBreakingLocked applies Move.FailOnBreaking to content. The channel must be locked,
// so that current is what the content would replace.
func (s *Service) checkBreakingLocked(tx *db.Session, move Move, current *model.Release, after *content.Snapshot) error {
	if !move.FailOnBreaking || current == nil {
		return nil
	}
	before, err := s.SnapshotIn(tx, move.Setting, current.Revision.Hash)
	if err != nil {
		return err
	}
	return refuseBreaking(move, before, after)
}

// checkBreakingUnlocked is checkBreakingLocked without the lock. It is the only check of a dry run.
// In a real publication it builds both schemas early, so that trades do not wait for that under the lock.
func (s *Service) checkBreakingUnlocked(ctx context.Context, move Move, after *content.Snapshot) error {
	if !move.FailOnBreaking {
		return nil
	}
	if err := s.refresh(ctx); err != nil {
		return err
	}
	current := s.channels.Load().Of(move.World)
	if current == nil {
		return nil
	}
	before, err := s.WholeSnapshot(ctx, current.Revision)
	if err != nil {
		return err
	}
	return refuseBreaking(move, before, after)
}

func refuseBreaking(move Move, before, after *content.Snapshot) error {
	const mostListed = 10
	changes, err := typedschema.BreakingChanges(before, after)
	if len(changes) == 0 {
		return err
	}
	var listed []string
	for _, change := range changes[:min(len(changes), mostListed)] {
		listed = append(listed, change.Message)
	}
	if more := len(changes) - len(listed); more > 0 {
		listed = append(listed, fmt.Sprintf("and %d more, which a diff lists", more))
	}
	return model.Refusef(CodeBreakingChange, "this would break clients of the typed schema on channel %q: %s",
		move.Channel, strings.Join(listed, "; ")).At("failOnBreaking")
}
