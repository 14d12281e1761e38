package db

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// erasureSteps says what becomes of an erased player's rows, in an order that the
// foreign keys allow. A test fails if a table with a player column is missing.
var erasureSteps = []struct {
	table schema.Tabler
	erase func(*erasure, schema.Tabler) error
}{
	{checkpointRecord{}, (*erasure).remove},
	{sheetRecord{}, (*erasure).remove},
	{marketDayRecord{}, (*erasure).remove},
	{runRecord{}, (*erasure).remove},
	{saveCounterRecord{}, (*erasure).remove},
	{openMenuRecord{}, (*erasure).remove},
	{pendingTradeRecord{}, (*erasure).requireNone},
	{receiptRecord{}, (*erasure).receipts},
	{playerCounterRecord{}, (*erasure).rename},
	{tradeRecord{}, (*erasure).rename},
	{holdingRecord{}, (*erasure).holdings},
	{ledgerRecord{}, (*erasure).ledger},
	{transactionPartRecord{}, (*erasure).transactions},
	{flowChangeRecord{}, (*erasure).rename},
	{auditRecord{}, (*erasure).audit},
	{deliveryRecord{}, (*erasure).deliveries},
	{playerRecord{}, (*erasure).remove},
}

// Erase deletes what is personal about a player, and moves the rows that trade history and the ledger need
// to a pseudonym. It counts the rows touched. The world must be locked
// exclusively, and the player must have no pending trade.
func (s *Session) Erase(player model.Player, pseudonym string) (int64, error) {
	e := &erasure{gorm: s.gorm, can: s.can, player: player, pseudonym: pseudonym}
	// Opening a menu takes the player's lock but not the world's, so the player is locked too.
	if _, err := findOne[playerRecord](ofPlayer(s.gorm.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), player)); err != nil {
		return 0, err
	}
	for _, step := range erasureSteps {
		if err := step.erase(e, step.table); err != nil {
			return 0, fmt.Errorf("erase a player from %s: %w", step.table.TableName(), err)
		}
	}
	return e.touched, nil
}

type erasure struct {
	gorm      *gorm.DB
	can       capabilities
	player    model.Player
	pseudonym string
	touched   int64
}

// columns are the new values of an update.
type columns = map[string]any

func (e *erasure) rows(table schema.Tabler) *gorm.DB {
	return ofPlayer(e.gorm.Table(table.TableName()), e.player)
}

func (e *erasure) addTouched(result *gorm.DB) error {
	e.touched += result.RowsAffected
	return result.Error
}

func (e *erasure) remove(table schema.Tabler) error {
	return e.addTouched(e.rows(table).Delete(&struct{}{}))
}

func (e *erasure) rename(table schema.Tabler) error {
	return e.renameWith(table, columns{})
}

// renameWith gives the player's rows the pseudonym, and some other new values.
func (e *erasure) renameWith(table schema.Tabler, values columns) error {
	values["player"] = e.pseudonym
	if e.can.playerUpdates || !isPlayerState(table.TableName()) {
		return e.addTouched(e.rows(table).Updates(values))
	}
	// The pseudonym may belong to another shard, so the rows are copied there and then deleted.
	record := &gorm.Statement{DB: e.gorm}
	if err := record.Parse(table); err != nil {
		return err
	}
	names := record.Schema.DBNames
	selected := slices.Clone(names)
	for i, name := range names {
		if _, replaced := values[name]; replaced {
			selected[i] = "CAST(@" + name + " AS text)"
		}
	}
	copies := e.rows(table).Clauses(clause.Select{Expression: clause.NamedExpr{SQL: strings.Join(selected, ", "), Vars: []any{values}}})
	if err := e.gorm.Exec("INSERT INTO "+table.TableName()+" ("+strings.Join(names, ", ")+") ?", copies).Error; err != nil {
		return err
	}
	return e.remove(table)
}

func (e *erasure) requireNone(table schema.Tabler) error {
	n, err := count(e.rows(table))
	if n > 0 {
		return fmt.Errorf("%d rows are still in use", n)
	}
	return err
}

// keepValuables deletes the rows of facts, pity counts and bags, which none of the world's sums needs.
func (e *erasure) keepValuables(table schema.Tabler) error {
	return e.addTouched(e.rows(table).Where("kind NOT IN ?", valuables).Delete(&struct{}{}))
}

func (e *erasure) holdings(table schema.Tabler) error {
	if err := e.keepValuables(table); err != nil {
		return err
	}
	return e.rename(table)
}

// ledger and audit drop the free text, in which anything may have been said of the player.
func (e *erasure) ledger(table schema.Tabler) error {
	if err := e.keepValuables(table); err != nil {
		return err
	}
	return e.renameWith(table, columns{"reason": ""})
}

// transactions drops the player's steps, which may hold facts. It also drops the reason from the rows of the other players who took part.
func (e *erasure) transactions(table schema.Tabler) error {
	for _, shared := range []struct{ table, column string }{{table.TableName(), "id"}, {ledgerRecord{}.TableName(), "transaction_id"}} {
		players := inWorld(e.gorm.Table(table.TableName()), e.player.World).Select("player").Where("id IN (?)", e.rows(table).Select("id"))
		rows := inWorld(e.gorm.Table(shared.table), e.player.World).
			Where("player IN (?) AND "+shared.column+" IN (?) AND reason <> ''", players, e.rows(table).Select("id"))
		if err := e.addTouched(rows.Updates(columns{"reason": ""})); err != nil {
			return err
		}
	}
	// The audit entries of one transaction, one for each player, have the same time and reason.
	actions := []string{"transactionApply", "transactionReverse"}
	own := e.rows(auditRecord{}).Select("at, reason").Where("action IN ? AND reason <> ''", actions)
	audited := inWorld(e.gorm.Table(auditRecord{}.TableName()), e.player.World).Where("action IN ? AND (at, reason) IN (?)", actions, own)
	if err := e.addTouched(audited.Updates(columns{"reason": ""})); err != nil {
		return err
	}
	return e.renameWith(table, columns{"steps": "[]"})
}

func (e *erasure) audit(table schema.Tabler) error {
	return e.renameWith(table, columns{"summary": "concerned player " + e.pseudonym, "reason": ""})
}

// receipts deletes the player's receipts. The receipts of stock changes belong to a shop and name the owner of private
// stock, so it puts the pseudonym in those. Deleting them would let a retry change the stock twice.
func (e *erasure) receipts(table schema.Tabler) error {
	if err := e.remove(table); err != nil {
		return err
	}
	var ofShops []receiptRecord
	if err := inWorld(e.gorm, e.player.World).Where("player > ? AND player < ?", "\x01", "\x02").Find(&ofShops).Error; err != nil {
		return err
	}
	owner := func(key string) []byte {
		quoted, _ := json.Marshal(key)
		return append([]byte(`"Owner":`), quoted...)
	}
	for _, receipt := range ofShops {
		answer := bytes.ReplaceAll(receipt.Answer, owner(e.player.Key), owner(e.pseudonym))
		if bytes.Equal(answer, receipt.Answer) {
			continue
		}
		row := inWorld(e.gorm.Model(&receiptRecord{}), e.player.World).Where("player = ? AND retry_key = ?", receipt.Player, receipt.RetryKey)
		if err := e.addTouched(row.Update("answer", answer)); err != nil {
			return err
		}
	}
	return nil
}

// deliveries deletes those that have arrived and anonymizes the others, since their receiver may be counting trades.
func (e *erasure) deliveries(schema.Tabler) error {
	theirs := func() *gorm.DB {
		return e.gorm.Where("player = ? AND webhook_id IN (?)", e.player.Key,
			inWorld(e.gorm.Model(&webhookRecord{}), e.player.World).Select("id"))
	}
	if err := e.addTouched(theirs().Where("status = ?", model.WebhookDeliveryStatusDelivered).Delete(&deliveryRecord{})); err != nil {
		return err
	}
	// A trade can queue a delivery while its webhook is being deleted. Nobody will send that delivery.
	orphans := e.gorm.Where("player = ? AND webhook_id NOT IN (SELECT id FROM webhooks)", e.player.Key)
	if err := e.addTouched(orphans.Delete(&deliveryRecord{})); err != nil {
		return err
	}
	if err := e.transactionDeliveries(); err != nil {
		return err
	}
	var batch []deliveryRecord
	return theirs().FindInBatches(&batch, insertBatch, func(*gorm.DB, int) error {
		for _, delivery := range batch {
			if err := e.anonymize(delivery); err != nil {
				return err
			}
		}
		return nil
	}).Error
}

// transactionDeliveries does the same for the events of transactions. One may name several players, so their payloads are searched.
func (e *erasure) transactionDeliveries() error {
	quoted, _ := json.Marshal(e.player.Key) // A string always marshals.
	contains := e.can.pick("strpos(convert_from(payload, 'UTF8'), ?) > 0", "instr(CAST(payload AS text), ?) > 0")
	eventTypes := []model.WebhookEventType{model.WebhookEventTypeTransactionApplied, model.WebhookEventTypeTransactionReversed}
	theirs := func() *gorm.DB {
		webhooks := inWorld(e.gorm.Model(&webhookRecord{}), e.player.World).Select("id")
		return e.gorm.Where("webhook_id IN (?) AND event_type IN ?", webhooks, eventTypes).Where(contains, `"player":`+string(quoted))
	}
	if err := e.addTouched(theirs().Where("status = ?", model.WebhookDeliveryStatusDelivered).Delete(&deliveryRecord{})); err != nil {
		return err
	}
	var batch []deliveryRecord
	return theirs().FindInBatches(&batch, insertBatch, func(*gorm.DB, int) error {
		for _, delivery := range batch {
			if err := e.anonymizeEntries(delivery); err != nil {
				return err
			}
		}
		return nil
	}).Error
}

// anonymizeEntries drops the player's facts from a transaction's event, and gives their other entries the pseudonym.
func (e *erasure) anonymizeEntries(delivery deliveryRecord) error {
	var event jsondoc.Value
	if err := json.Unmarshal(delivery.Payload, &event); err != nil {
		return err
	}
	entries := event.Get("data").Get("entries")
	entries.Items = slices.DeleteFunc(entries.Items, func(entry *jsondoc.Value) bool {
		return entry.Get("player").Str() == e.player.Key && entry.Get("kind").Str() == string(model.AssetFact)
	})
	for _, entry := range entries.Items {
		if entry.Get("player").Str() == e.player.Key {
			entry.Set("player", jsondoc.NewString(e.pseudonym))
		}
	}
	return e.addTouched(e.gorm.Model(&deliveryRecord{ID: delivery.ID}).Select("payload", "attempts").
		Updates(&deliveryRecord{Payload: []byte(event.String())}))
}

func (e *erasure) anonymize(delivery deliveryRecord) error {
	var event jsondoc.Value
	if err := json.Unmarshal(delivery.Payload, &event); err != nil {
		return err
	}
	data := event.Get("data")
	data.Set("player", &jsondoc.Value{Kind: jsondoc.String, Text: e.pseudonym})
	data.Delete("playerName")
	// An attempt may quote the receiver, who may have quoted the player.
	return e.addTouched(e.gorm.Model(&deliveryRecord{ID: delivery.ID}).Select("player", "payload", "attempts").
		Updates(&deliveryRecord{Player: &e.pseudonym, Payload: []byte(event.String())}))
}
