package history

import (
	"bufio"
	"context"
	"encoding/csv"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Export says which rows a CSV file has. A nil field narrows nothing.
type Export struct {
	World model.World
	// Filter applies in whole to trades. The ledger uses its player and times, and the flows its times.
	Filter model.TradeFilter
	// Kind narrows the ledger, which has facts and bags only if it asks for them.
	Kind *model.AssetKind
	// Currency narrows the flows.
	Currency *string
}

// exportPageSize is how many rows are in memory at once. Each page is a query of its own, so a slow reader holds no connection.
const exportPageSize = 500

// byteOrderMark tells a spreadsheet that the file is UTF-8.
const byteOrderMark = "\uFEFF"

// writeCSV writes a header, and then the rows that next returns until it returns none.
// Nothing is written if the caller may not read the world, or if the first page fails.
func writeCSV(ctx context.Context, out io.Writer, world model.World, header string, next func() ([][]string, error)) error {
	caller := access.From(ctx)
	if err := caller.CheckWorld(world); err != nil {
		return err
	}
	if !caller.Has(model.RoleOperator, model.RoleBackend) {
		return model.Errorf(model.Forbidden, "this needs an OPERATOR or BACKEND key")
	}
	buffered := bufio.NewWriter(out)
	_, _ = buffered.WriteString(byteOrderMark + header + "\r\n") // WriteAll reports a failed write.
	writer := csv.NewWriter(buffered)
	writer.UseCRLF = true
	for {
		rows, err := next()
		if err != nil {
			return err
		}
		if err := writer.WriteAll(rows); err != nil || len(rows) == 0 {
			return err
		}
	}
}

// text puts an apostrophe before a text that a spreadsheet would run as a formula.
func text(value string) string {
	if strings.IndexAny(strings.TrimSpace(value), "=+-@＝＋－＠") == 0 {
		return "'" + value
	}
	return value
}

// instant is a time in UTC, written so that spreadsheets read it as one.
func instant(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.UTC().Format(time.DateTime)
}

// withNames reads a page of rows, and the display names of their players.
func withNames[T any](
	ctx context.Context, database *db.DB, world model.World, playerOf func(T) string, read func(db.HistoryStore) ([]T, error),
) (page []T, names map[string]string, err error) {
	err = database.Read(ctx, func(tx *db.Session) error {
		if page, err = read(tx.History()); len(page) == 0 {
			return err
		}
		players := make([]string, len(page))
		for i, row := range page {
			players[i] = playerOf(row)
		}
		names, err = tx.Players().DisplayNames(world, players...).Get()
		return err
	})
	return page, names, err
}

// WriteTrades writes trades as CSV, newest first.
func (s *Service) WriteTrades(ctx context.Context, out io.Writer, e Export) error {
	const header = "time_utc,trade,player,player_name,shop,product,item,side,quantity,currency,subtotal,discount,bonus,tax,total," +
		"other_costs,granted,status,reversed_utc,actor,revision"
	before := ""
	return writeCSV(ctx, out, e.World, header, func() (rows [][]string, err error) {
		trades, names, err := withNames(ctx, s.database, e.World, func(t *model.Trade) string { return t.Player },
			func(h db.HistoryStore) ([]*model.Trade, error) {
				return h.Trades(e.World, e.Filter, before, exportPageSize)
			})
		for _, t := range trades {
			before = t.Key
			var granted []model.Posting
			if t.Granted != nil {
				granted = t.Granted.Postings
			}
			rows = append(rows, []string{
				instant(&t.CreatedAt), t.Key, text(t.Player), text(names[t.Player]), text(t.Shop), text(t.ShopItem), text(t.Item),
				string(t.Side), strconv.Itoa(t.Quantity), text(t.Currency), t.Subtotal.String(), t.Discount.String(), t.Bonus.String(),
				t.Tax.String(), t.Total.String(), describe(otherCosts(t)), describe(granted), string(t.Status),
				instant(t.ReversedAt), text(t.Actor), t.Revision,
			})
		}
		return rows, err
	})
}

// otherCosts returns what a trade took besides its total.
func otherCosts(t *model.Trade) (costs []model.Posting) {
	for _, paid := range t.Payment {
		costs = append(costs, model.Posting{Asset: model.ItemAsset(paid.Item), Delta: int64(paid.Quantity)})
	}
	return append(costs, t.Costs...)
}

func describe(amounts []model.Posting) string {
	parts := make([]string, len(amounts))
	for i, amount := range amounts {
		parts[i] = shop.DescribeAmount(amount.Asset, amount.Delta)
	}
	return text(strings.Join(parts, ", "))
}

// WriteLedger writes the ledger entries of all players as CSV, by player and then oldest first.
func (s *Service) WriteLedger(ctx context.Context, out io.Writer, e Export) error {
	const header = "time_utc,entry,player,player_name,kind,asset,change,balance,cause,source,trade,transaction,actor,reason"
	var last *model.LedgerEntry
	return writeCSV(ctx, out, e.World, header, func() (rows [][]string, err error) {
		entries, names, err := withNames(ctx, s.database, e.World, func(entry *model.LedgerEntry) string { return entry.Player },
			func(h db.HistoryStore) ([]*model.LedgerEntry, error) {
				return h.WorldLedger(e.World, e.Filter, e.Kind, last, exportPageSize)
			})
		for _, entry := range entries {
			last = entry
			rows = append(rows, []string{
				instant(&entry.CreatedAt), entry.Key, text(entry.Player), text(names[entry.Player]), string(entry.Kind), text(entry.Asset.Key),
				entry.Kind.Format(big.NewInt(entry.Delta)), entry.Kind.Format(big.NewInt(entry.Balance)), string(entry.Cause),
				text(entry.Source), entry.Trade, entry.Transaction, text(entry.Actor), text(entry.Reason),
			})
		}
		return rows, err
	})
}

// WriteFlows writes the flows as CSV, with a row for each currency, day and source. Each currency's newest day comes first.
func (s *Service) WriteFlows(ctx context.Context, out io.Writer, e Export) error {
	currencies, err := s.Currencies(ctx, e.World)
	if err != nil {
		return err
	}
	if e.Currency != nil {
		currencies = []string{*e.Currency}
	}
	money, before := model.AssetWallet.Format, ""
	return writeCSV(ctx, out, e.World, "day,currency,cause,source,created,destroyed,net,supply_at_day_end", func() (rows [][]string, _ error) {
		for len(rows) == 0 && len(currencies) > 0 {
			flows := Flows{s.database, db.NewFlowDays(e.World, currencies[0], e.Filter.From, e.Filter.Until)}
			days, err := flows.List(ctx, before, exportPageSize)
			if err != nil {
				return nil, err
			}
			if len(days) == 0 {
				currencies, before = currencies[1:], ""
			}
			for _, day := range days {
				before = day.Day
				for _, flow := range day.Sources {
					rows = append(rows, []string{
						day.Day, text(day.Currency), string(flow.Cause), text(flow.Source),
						money(flow.Created), money(flow.Destroyed), money(flow.Net()), money(day.Supply),
					})
				}
			}
		}
		return rows, nil
	})
}
