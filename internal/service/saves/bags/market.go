package bags

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/economy/markets"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/internal/service/saves/runs"
	"github.com/lorekeep/lorekeep/internal/service/saves/saves"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/model"
)

// Visit asks for a new market day.
type Visit struct {
	// Run is the id of a run.
	Run, Place     string
	IdempotencyKey string `json:"-"`
	Reader         Reader `json:"-"`
}

// VisitOutcome is a market day as it began.
type VisitOutcome struct {
	Day      *model.MarketDay
	Replayed bool
}

// Visit takes a run to a place, and starts a new market day there.
func (s *Service) Visit(ctx context.Context, visit Visit) (VisitOutcome, error) {
	caller := access.From(ctx)
	seen, err := s.runs.RequireToChange(ctx, visit.Run)
	if model.IsRefusal(err) {
		err = s.refuse(ctx, worldIn(model.TypeRun, visit.Run), visit.Reader, model.CodeNotFound, "unknown_run", "run")
	}
	if err != nil {
		return VisitOutcome{}, err
	}
	request, err := ledger.NewRequest(caller, seen.Player, visit.IdempotencyKey, "marketVisit", visit)
	if err != nil {
		return VisitOutcome{}, err
	}
	return underRules(ctx, s, seen, visit.Reader, func(tx *ledger.Tx, rules *markets.Rules, revision string) (VisitOutcome, error) {
		run, err := runs.Reload(tx.Session, seen.SaveRef)
		if err != nil {
			return VisitOutcome{}, err
		}
		if run.Revision != revision {
			return VisitOutcome{}, errRunMoved
		}
		day, replayed, err := ledger.Once(tx, request, func() (*model.MarketDay, error) { return startDay(tx, caller, rules, run, visit.Place) })
		if err != nil {
			return VisitOutcome{}, err
		}
		day.Run = run
		return VisitOutcome{day, replayed}, nil
	})
}

func startDay(tx *ledger.Tx, caller access.Caller, rules *markets.Rules, run *model.Run, place string) (*model.MarketDay, error) {
	state, err := rules.Visit(place, loot.Unpredictable())
	if err != nil {
		return nil, err
	}
	last, err := tx.Session.MarketDays().Of(run)
	if err != nil {
		return nil, err
	}
	day := &model.MarketDay{Run: run, Number: 1, Place: place, StartedAt: tx.Now, MarketState: state}
	if last != nil {
		day.Number = last.Number + 1
	}
	tx.Audit(caller, run.Player.Key, "marketVisit", "", "took run %d of player %q to the place %s", run.Number, run.Player.Key, place)
	return day, saveDay(tx, day)
}

func saveDay(tx *ledger.Tx, day *model.MarketDay) error {
	tx.Announce(ledger.PlayerTopic(day.Run.Player))
	return tx.Session.MarketDays().Save(day)
}

var tradeOperations = map[model.Side]string{model.Buy: "marketBuy", model.Sell: "marketSell"}

// Trade buys or sells on the market day of a sheet's run.
func (s *Service) Trade(ctx context.Context, request Request, order markets.Order) (Outcome, error) {
	return apply(ctx, s, command[markets.Order]{
		Request: request, Input: order, operation: tradeOperations[order.Side], isTrade: true,
		decide: func(tx *ledger.Tx, rules *markets.Rules, bag *model.Bag) (receipt, error) {
			customer, err := customerOf(ctx, rules, bag, order)
			if err != nil {
				return receipt{}, err
			}
			day, err := tx.Session.MarketDays().Of(bag.Sheet.Run)
			if err != nil {
				return receipt{}, err
			}
			decision := rules.Day(day).Decide(order, customer)
			if decision.Refusal != nil {
				return receipt{}, decision.Refusal
			}
			decision.Record()
			return receipt{decision.Total, decision.Changes}, saveDay(tx, day)
		},
	})
}

// Quote returns what Trade would come to for a sheet that the caller may know of, or nil if the sheet is in no run.
func (s *Service) Quote(ctx context.Context, sheet *model.Sheet, order markets.Order, reader Reader) (*markets.Quote, error) {
	bag, err := s.Of(ctx, sheet)
	if bag == nil {
		return nil, err
	}
	rules, err := s.Rules(ctx, sheet.Run, reader)
	if err != nil {
		return nil, err
	}
	customer, err := customerOf(ctx, rules, bag, order)
	if err != nil {
		return nil, err
	}
	day, err := s.DayOf(ctx, sheet.Run)
	if err != nil {
		return nil, err
	}
	return rules.Day(day).Quote(order, customer), nil
}

// customerOf reads the sheet that places an order. It fails if the caller may not choose the order's price level.
func customerOf(ctx context.Context, rules *markets.Rules, bag *model.Bag, order markets.Order) (markets.Customer, error) {
	if rules.IsOtherLevel(order.PriceLevel) {
		if err := saves.CheckAuthority(ctx, bag.Sheet.Run); err != nil {
			return markets.Customer{}, err
		}
	}
	stored, err := sheets.Decode(bag.Sheet.SheetDocuments)
	if err != nil {
		return markets.Customer{}, err
	}
	return rules.Customer(stored, bag.Contents), nil
}
