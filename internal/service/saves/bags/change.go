package bags

import (
	"context"
	"errors"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/economy/markets"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/model"
)

// Request is what every change to a bag names.
type Request struct {
	// Sheet is the id of a sheet in a run.
	Sheet          string
	IdempotencyKey string `json:"-"`
	Reader         Reader `json:"-"`
}

// Outcome is the answer to a change of a bag.
type Outcome struct {
	// Bag and Day are as they stand now, also for a retry. Only a trade has a Day and a Total.
	Bag     *model.Bag
	Day     *model.MarketDay
	Total   *markets.Total
	Changes []*markets.ShownChange
	// Replayed is set when the change had been made before, and Total and Changes are its first answer.
	Replayed bool
}

// receipt is what a retry is answered from. It holds no text, so a retry may ask for another language.
type receipt struct {
	Total   *markets.Money `json:",omitempty"`
	Changes []markets.Change
}

// command is one kind of change to a bag.
type command[Input any] struct {
	Request
	Input  Input
	Reason string `json:",omitempty"`

	// operation is the mutation's name, which is also the source of its ledger entries.
	operation string
	// isTrade is set for a purchase or a sale, which alone a token may make in a run with the server's authority.
	isTrade bool
	// decide works out the change, under the player's lock.
	decide func(*ledger.Tx, *markets.Rules, *model.Bag) (receipt, error)
}

// Change puts coins and items into a bag, or takes them out.
func (s *Service) Change(ctx context.Context, request Request, changes []markets.ChangeRequest, reason string) (Outcome, error) {
	if err := ledger.CheckReason(reason); err != nil {
		return Outcome{}, err
	}
	return apply(ctx, s, command[[]markets.ChangeRequest]{
		Request: request, Input: changes, operation: "bagChange", Reason: reason,
		decide: func(_ *ledger.Tx, rules *markets.Rules, bag *model.Bag) (receipt, error) {
			checked, err := rules.CheckChanges(bag.Contents, changes)
			return receipt{Changes: checked}, err
		},
	})
}

// Loot rolls one of the ruleset's tables into a bag.
func (s *Service) Loot(ctx context.Context, request Request, table string) (Outcome, error) {
	return apply(ctx, s, command[string]{
		Request: request, Input: table, operation: "bagLoot",
		decide: func(_ *ledger.Tx, rules *markets.Rules, bag *model.Bag) (receipt, error) {
			dropped, err := rules.Loot(bag.Contents, table, loot.Unpredictable())
			return receipt{Changes: dropped}, err
		},
	})
}

// errRunMoved says that a run adopted another revision after its rules were loaded.
var errRunMoved = errors.New("the run has adopted another revision")

// underRules makes a change by a run's rules. Loading them may read the database, so it happens before the transaction.
// The change returns errRunMoved if the run has moved by the time that its player is locked, and is then tried again.
func underRules[T any](
	ctx context.Context, s *Service, run *model.Run, reader Reader,
	change func(tx *ledger.Tx, rules *markets.Rules, revision string) (T, error),
) (none T, err error) {
	for {
		rules, err := s.Rules(ctx, run, reader)
		if err != nil {
			return none, err
		}
		result, err := ledger.TransactBags(ctx, s.ledger, run.Player, func(tx *ledger.Tx) (T, error) { return change(tx, rules, run.Revision) })
		if !errors.Is(err, errRunMoved) {
			return result, err
		}
		if run, err = s.runs.Require(ctx, run.ID()); err != nil {
			return none, err
		}
	}
}

func apply[Input any](ctx context.Context, s *Service, c command[Input]) (Outcome, error) {
	caller := access.From(ctx)
	seen, err := s.requireInRun(ctx, c.Sheet, c.Reader)
	if err != nil {
		return Outcome{}, err
	}
	if !c.isTrade {
		if err := saves.CheckAuthority(ctx, seen.Run); err != nil {
			return Outcome{}, err
		}
	}
	request, err := ledger.NewRequest(caller, seen.Player, c.IdempotencyKey, c.operation, c)
	if err != nil {
		return Outcome{}, err
	}
	return underRules(ctx, s, seen.Run, c.Reader, func(tx *ledger.Tx, rules *markets.Rules, revision string) (Outcome, error) {
		bag, err := loadBag(tx, seen.SaveRef, revision)
		if err != nil {
			return Outcome{}, err
		}
		done, replayed, err := ledger.Once(tx, request, func() (receipt, error) {
			done, err := c.decide(tx, rules, bag)
			if err == nil {
				c.post(tx, caller, bag, done.Changes)
			}
			return done, err
		})
		if err != nil {
			return Outcome{}, err
		}
		outcome := Outcome{Bag: bag, Total: rules.ShowTotal(done.Total), Changes: rules.ShowChanges(done.Changes), Replayed: replayed}
		if c.isTrade {
			outcome.Day, err = tx.Session.MarketDays().Of(bag.Sheet.Run)
		}
		return outcome, err
	})
}

// loadBag reads a sheet again under its player's lock, with its bag. Its run must still be on the revision.
func loadBag(tx *ledger.Tx, ref model.SaveRef, revision string) (*model.Bag, error) {
	sheet, err := requiredSheet(tx.Session.Sheets().Find(ref))
	if err != nil {
		return nil, err
	}
	if sheet.Run.Revision != revision {
		return nil, errRunMoved
	}
	if err := tx.LoadBags(ref.Player, ref.Number); err != nil {
		return nil, err
	}
	return &model.Bag{Sheet: sheet, Contents: tx.Customer(ref.Player.Key).Holdings.InBag(ref.Number)}, nil
}

// post makes changes that the rules have checked, and updates bag to match.
func (c command[Input]) post(tx *ledger.Tx, caller access.Caller, bag *model.Bag, changes []markets.Change) {
	sheet := bag.Sheet
	entry := model.LedgerEntry{Player: sheet.Player.Key, Source: c.operation, Actor: ledger.ActorOf(caller), Reason: c.Reason}
	for _, change := range changes {
		switch {
		case c.isTrade:
			entry.Cause = model.CauseTrade
		case change.Quantity > 0:
			entry.Cause = model.CauseGrant
		default:
			entry.Cause = model.CauseTake
		}
		tx.PostChecked(entry, model.Posting{Asset: model.BagAsset(sheet.Number, change.Key), Delta: change.Quantity})
	}
	bag.Contents = tx.Customer(sheet.Player.Key).Holdings.InBag(sheet.Number)
	tx.Audit(caller, sheet.Player.Key, c.operation, c.Reason, "changed the bag of sheet %d of player %q", sheet.Number, sheet.Player.Key)
}
