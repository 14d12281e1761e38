package transactions

import (
	"cmp"
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/economy/transaction"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/economy/ledger"
	"github.com/lorekeep/lorekeep/model"
)

// Request asks for a transaction.
type Request struct {
	World   model.World
	Steps   []*transaction.StepInput
	Require []*transaction.Requirement
	// RoomIn, if set, is the shop whose inventorySlots must hold the items.
	RoomIn, Source, Reason string
	IdempotencyKey         string
}

// input is a request that is well formed. Its JSON is what the idempotency key is checked against, and stored keys depend on its names.
type input struct {
	Steps []*model.TransactionStep `json:"steps"`
	// StepPlayers has the player of each step.
	StepPlayers []string                   `json:"players"`
	Require     []*transaction.Requirement `json:"require,omitempty"`
	RoomIn      string                     `json:"roomIn,omitempty"`
	Source      string                     `json:"source,omitempty"`
	Reason      string                     `json:"reason,omitempty"`
	// locked has each player of the steps and the requirements once.
	locked []string
}

// Apply makes all of a request's changes, or none.
func (s *Service) Apply(ctx context.Context, r Request) (Outcome, error) {
	caller := access.From(ctx)
	if err := cmp.Or(caller.CheckWorld(r.World), transaction.CheckSource(r.Source), ledger.CheckReason(r.Reason)); err != nil {
		return Outcome{}, err
	}
	in, err := read(caller, r)
	if err != nil {
		return Outcome{}, err
	}
	request, err := ledger.NewRequest(caller, model.Player{World: r.World, Key: in.StepPlayers[0]}, r.IdempotencyKey, "transaction", in)
	if err != nil {
		return Outcome{}, err
	}
	return s.once(ctx, in.locked, request, func(tx *ledger.Tx) (*model.Transaction, error) {
		if err := s.check(tx, in); err != nil {
			return nil, err
		}
		return apply(tx, caller, in)
	})
}

func read(caller access.Caller, r Request) (*input, error) {
	if len(r.Steps) == 0 || len(r.Steps) > transaction.MaxSteps {
		return nil, model.Refusef(model.CodeInvalidInput, "give 1 to %d steps; there are %d", transaction.MaxSteps, len(r.Steps)).
			At(transaction.StepsField)
	}
	if len(r.Require) > transaction.MaxRequirements {
		return nil, model.Refusef(model.CodeInvalidInput, "give at most %d requirements", transaction.MaxRequirements).
			At(transaction.RequireField)
	}
	in := &input{Require: r.Require, RoomIn: r.RoomIn, Source: r.Source, Reason: r.Reason}
	for i, written := range r.Steps {
		step, err := written.Read(i)
		if err := cmp.Or(in.addPlayer(caller, r.World, written.Player), err); err != nil {
			return nil, transaction.Locate(err, transaction.StepsField, i, "")
		}
		in.Steps, in.StepPlayers = append(in.Steps, step), append(in.StepPlayers, step.Player)
	}
	for i, required := range r.Require {
		if err := cmp.Or(in.addPlayer(caller, r.World, required.Player), required.CheckForm()); err != nil {
			return nil, transaction.Locate(err, transaction.RequireField, i, "")
		}
	}
	return in, nil
}

// addPlayer notes a player to lock. It refuses a faulty key, and one player too many.
func (in *input) addPlayer(caller access.Caller, world model.World, key string) error {
	if slices.Contains(in.locked, key) {
		return nil
	}
	_, err := caller.Subject(world, &key)
	switch {
	case model.CodeOf(err) == model.Forbidden:
		return err
	case err != nil:
		return model.Refusef(model.CodeInvalidInput, "%s", err).At("player")
	case len(in.locked) == transaction.MaxPlayers:
		return model.Refusef(model.CodeInvalidInput, "a transaction concerns at most %d players", transaction.MaxPlayers).At("player")
	}
	in.locked = append(in.locked, key)
	return nil
}

func (s *Service) check(tx *ledger.Tx, in *input) error {
	shops := shop.Of(tx.Snapshot)
	check := transaction.Check{Shops: shops, Customers: map[string]*shop.Customer{}, MaxFacts: s.maxFacts}
	if in.RoomIn != "" {
		if check.RoomIn = shops.Shop(in.RoomIn); check.RoomIn == nil {
			return ledger.UnknownShop(shops, in.RoomIn).At("roomIn")
		}
	}
	for _, player := range in.locked {
		check.Customers[player] = tx.Customer(player)
	}
	return check.Run(in.Require, in.Steps)
}

// apply carries out steps that have been checked.
func apply(tx *ledger.Tx, caller access.Caller, in *input) (*model.Transaction, error) {
	t := &model.Transaction{
		Key: model.NewTimeKey(tx.Now), World: tx.World, Source: in.Source, Reason: in.Reason, Actor: ledger.ActorOf(caller),
		Revision: tx.Release.Revision.Hash, Players: slices.Compact(slices.Sorted(slices.Values(in.StepPlayers))), Steps: in.Steps,
		CreatedAt: tx.Now,
	}
	for _, step := range t.Steps {
		entry, holdings := entryFor(t, step.Player, model.CauseTransaction), tx.Customer(step.Player).Holdings
		if step.Action != model.ActionRoll {
			tx.PostChecked(entry, transaction.Posting(step, holdings))
			continue
		}
		rolled := shop.Of(tx.Snapshot).LootTable(step.Key).Draw(int(step.Amount), holdings, loot.Unpredictable())
		step.Picks = rolled.Picks
		tx.PostChecked(entry, rolled.Postings...)
		for asset, count := range rolled.Pity {
			tx.SetPity(step.Player, asset.Key, count)
		}
	}
	for _, player := range t.Players {
		tx.Audit(caller, player, "transactionApply", t.Reason, "applied transaction %s to player %s", t.Key, player)
	}
	tx.Session.Transactions().Add(t)
	return t, nil
}

// entryFor returns what a transaction's ledger entries for one player have in common.
func entryFor(t *model.Transaction, player string, cause model.LedgerCause) model.LedgerEntry {
	return model.LedgerEntry{Player: player, Cause: cause, Transaction: t.Key, Source: t.Source, Actor: t.Actor, Reason: t.Reason}
}
