package history

import (
	"context"
	"math/big"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// maxDifferences bounds the differences that a verification lists. It counts them all.
const maxDifferences = 500

// Verify recomputes every wallet, inventory and bag of a world from its ledger. It
// takes no lock and changes nothing.
func (s *Service) Verify(ctx context.Context, world model.World) (*model.Verification, error) {
	if err := access.From(ctx).CheckWorld(world); err != nil {
		return nil, err
	}
	result := &model.Verification{World: world}
	err := s.database.ReadConsistent(ctx, func(tx *db.Session) error {
		return tx.History().VisitAccounts(world, func(account db.Account) { check(result, account) })
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func check(result *model.Verification, account db.Account) {
	result.HoldingCount++
	result.LedgerEntryCount += account.Entries
	stored := big.NewInt(account.Stored)
	if stored.Cmp(account.Computed) == 0 {
		return
	}
	result.DifferenceCount++
	if result.DifferenceCount <= maxDifferences {
		result.Differences = append(result.Differences, model.HoldingDifference{
			PlayerKey: account.Player, Asset: account.Asset,
			Stored: account.Kind.Format(stored), Computed: account.Kind.Format(account.Computed),
		})
	}
}
