package shop

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/loot"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// KindLootTables is the kind whose definitions are loot tables.
const KindLootTables = "economy-loot-tables"

const (
	codeLootInvalid = "LOOT_INVALID"
	codeLootCycle   = "LOOT_CYCLE"
	maxLootEntries  = 10_000
	maxLootWeight   = 1e12
)

// LootTable returns the loot table with a key, or nil.
func (s *Set) LootTable(key string) *LootTable { return s.lootTables[key] }

// LootTables returns the loot tables, in order of key.
func (s *Set) LootTables() []*LootTable {
	tables := slices.DeleteFunc(slices.Collect(maps.Values(s.lootTables)), func(t *LootTable) bool { return t == nil })
	slices.SortFunc(tables, func(a, b *LootTable) int { return jsondoc.CompareOrdinal(a.Key, b.Key) })
	return tables
}

// SuggestLootTable returns `; did you mean "x"?` for a key that is nearly a loot table's, or "".
func (s *Set) SuggestLootTable(key string) string {
	return shape.Suggest(key, slices.Sorted(maps.Keys(s.lootTables)))
}

func (s *Set) readLootTables() {
	s.lootTables = map[string]*LootTable{}
	for _, definition := range s.Items.snapshot.Definitions(KindLootTables) {
		s.readLootTable(definition, nil)
	}
}

// readLootTable reads a table unless that has been done, and returns nil if it has an error. Outer lists the keys of the
// tables that are being read, and that lead to this one.
func (s *Set) readLootTable(definition *content.Definition, outer []string) *LootTable {
	if table, done := s.lootTables[definition.Key]; done {
		return table
	}
	n, report := shape.Read(definition.Body, codeLootInvalid)
	r := reader{definition: definition, items: s.Items, set: s, outerTables: append(outer, definition.Key)}
	checkKey(n, definition.Key)
	n.Only("name", "rolls", "all", "pity", "entries", "id", "$comment")
	table := &loot.Table[model.Posting]{
		Key: definition.Key, Rolls: readDice(n.Key("rolls")), All: n.Key("all").BoolOr(false),
		Entries: shape.Each(n.Key("entries").Required(), 1, maxLootEntries, r.lootEntry),
	}
	name := ReadText(definition, n.Key("name"), "").Or(Text{Source: definition.Key})
	table.Pity = readPity(n.Key("pity").Nullable(), table)
	if len(table.Entries) > 0 && !table.All && !slices.ContainsFunc(table.Entries, hasWeight) {
		n.Key("entries").Failf("has no entry with a weight above 0")
	}
	if table.MostPicks() > loot.MaxPicks {
		n.Failf("can make more than %d picks in one roll, with its nested tables; lower rolls or count", loot.MaxPicks)
	}
	s.lootTables[definition.Key] = nil
	if report.Errors() == 0 {
		s.lootTables[definition.Key] = newLootTable(table, name, s.Items)
	}
	s.findings = append(s.findings, definition.Findings(report)...)
	return s.lootTables[definition.Key]
}

func hasWeight(entry loot.Entry[model.Posting]) bool { return entry.Weight > 0 }

func readPity(n shape.Node, table *loot.Table[model.Posting]) *loot.Pity {
	if !n.Expect(jsondoc.Object) {
		return nil
	}
	n.Only("tag", "after", "key", "$comment")
	pity := &loot.Pity{
		Key: readKey(n.Key("key"), table.Key), Tag: n.Key("tag").Required().Text(1, MaxKeyBytes),
		After: n.Key("after").Required().IntOr(1, 1, MaxCount),
	}
	canEndRun := func(entry loot.Entry[model.Posting]) bool { return entry.Tag == pity.Tag && hasWeight(entry) }
	switch {
	case table.All:
		n.Failf(`cannot be used with "all", which gives every entry`)
	case pity.Tag != "" && !slices.ContainsFunc(table.Entries, canEndRun):
		n.Key("tag").Failf("is %q, but no entry of this table has that tag and a weight above 0", pity.Tag)
	}
	return pity
}

func (r reader) lootEntry(n shape.Node) loot.Entry[model.Posting] {
	entry := loot.Entry[model.Posting]{
		Weight: n.Key("weight").FloatOr(1, 0, maxLootWeight), Tag: n.Key("tag").Text(1, MaxKeyBytes), Count: loot.Fixed(1),
	}
	switch oneOf(n, lootEntryKeys, "weight", "tag") {
	case "item":
		entry.Prize, entry.Count = model.Posting{Asset: r.itemAsset(n.Key("item")), Delta: 1}, readDice(n.Key("count"))
	case "currency":
		amount := n.Key("amount").Required()
		cents := int64(100)
		if amount.Value.Is(jsondoc.String) && strings.ContainsAny(amount.Value.Text, "dD") {
			entry.Count = readDice(amount)
		} else {
			cents = readCents(amount)
		}
		entry.Prize = r.money(n, cents)
	case "fact":
		entry.Prize, entry.Count = model.Posting{Asset: readFact(n.Key("fact")), Delta: 1}, readDice(n.Key("add").Required())
	case "table":
		entry.Count = readDice(n.Key("count"))
		if nested := r.lootTable(n.Key("table")); nested != nil {
			entry.Table = nested.Table
		}
	case "nothing":
		if !n.Key("nothing").BoolOr(true) {
			n.Key("nothing").Failf("must be true; to give something, write item, currency, fact or table in its place")
		}
	}
	return entry
}

// A choice is a key that says what an object is, and the key that goes with it, if any.
type choice struct{ key, amountKey string }

var lootEntryKeys = []choice{{"item", "count"}, {"currency", "amount"}, {"fact", "add"}, {"table", "count"}, {"nothing", ""}}

// oneOf returns the key of the one choice that an object makes, or fails and returns "". It also fails for each key that
// belongs neither to that choice nor to common.
func oneOf(n shape.Node, choices []choice, common ...string) string {
	var keys []string
	var made []choice
	for _, c := range choices {
		keys = append(keys, c.key)
		if n.Value.Get(c.key) != nil {
			made = append(made, c)
		}
	}
	if !n.Expect(jsondoc.Object) {
		return ""
	}
	if len(made) != 1 {
		n.Failf("must have exactly one of the keys %s; it has %d", strings.Join(keys, ", "), len(made))
		return ""
	}
	known := slices.DeleteFunc(append([]string{made[0].key, made[0].amountKey}, common...), func(key string) bool { return key == "" })
	for _, member := range n.Members() {
		if name := member.Name(); !slices.Contains(known, name) && name != "$comment" {
			member.Failf("is not a known key here%s", cmp.Or(shape.Suggest(name, known), "; the keys are "+strings.Join(known, ", ")))
		}
	}
	return made[0].key
}

// readDice reads a whole number or dice, which are 1 if left out.
func readDice(n shape.Node) loot.Dice {
	if !n.Value.Is(jsondoc.String) {
		return loot.Fixed(n.IntOr(1, 1, MaxCount))
	}
	dice, ok := loot.ParseDice(n.Value.Text)
	switch {
	case !ok:
		n.Failf(`is %.40q; write a whole number, or dice such as "2d6" or "1d8+2"`, n.Value.Text)
	case dice.Min() < 0 || dice.Max() == 0:
		n.Failf("is %q, which gives from %d to %d; it must never be below 0, nor always 0", n.Value.Text, dice.Min(), dice.Max())
	default:
		return dice
	}
	return loot.Fixed(1)
}

// readCents reads an amount of money above 0, written as a number or, as in the API, as a string.
func readCents(n shape.Node) int64 {
	if !n.Value.Is(jsondoc.String) && !n.Expect(jsondoc.Number) {
		return 0
	}
	amount, ok := ParseDecimal(n.Value.Text)
	if !ok || amount.Sign() <= 0 || amount.Cmp(whole(int64(maxPrice))) > 0 || !mul(amount, hundred).IsInt() {
		n.Failf("is %.40s; it must be from 0.01 to %d, with at most two decimals", n.Value.Text, int64(maxPrice))
		return 0
	}
	return mul(amount, hundred).Num().Int64()
}

func readFact(n shape.Node) model.Asset {
	key := n.TextOr("")
	checkKey(n, key)
	return model.FactAsset(key)
}

func (r reader) itemAsset(n shape.Node) model.Asset {
	errorsBefore := n.Report().Errors()
	if item := r.item(n); item != nil {
		return model.ItemAsset(item.Key)
	}
	if n.Report().Errors() == errorsBefore {
		n.Failf("must name a definition of kind %s", KindItems)
	}
	return model.Asset{}
}

// lootTable reads the key of a loot table. It fails and returns nil unless that table can be rolled.
func (r reader) lootTable(n shape.Node) *LootTable {
	definition, hint := readReference(n, r.items.snapshot, KindLootTables)
	if definition == nil {
		n.FailCodef(codeUnknownRef, "%s", cmp.Or(hint, "must name a definition of kind "+KindLootTables))
		return nil
	}
	if at := slices.Index(r.outerTables, definition.Key); at >= 0 {
		n.FailCodef(codeLootCycle, "closes a cycle of loot tables: %s → %s", strings.Join(r.outerTables[at:], " → "), definition.Key)
		return nil
	}
	table := r.set.readLootTable(definition, r.outerTables)
	if table == nil {
		n.Failf("names the loot table %q, which has an error", definition.Key)
	}
	return table
}

// writtenMoney is an amount that a loot table or a product names. It is checked once all wallets are known.
type writtenMoney struct {
	model.Posting
	definition *content.Definition
	pointer    string
}

// money reads the currency of an object that has the keys currency and amount.
func (r reader) money(n shape.Node, cents int64) model.Posting {
	posting := model.Posting{Asset: model.WalletAsset(n.Key("currency").TextOr("")), Delta: cents}
	r.set.writtenMoney = append(r.set.writtenMoney, writtenMoney{posting, r.definition, n.Pointer()})
	return posting
}

func (s *Set) checkWrittenMoney() {
	wallets := []string{PointsWallet, VaultWallet}
	for _, currency := range s.Wallets() {
		wallets = append(wallets, currency.Key)
	}
	for _, money := range s.writtenMoney {
		problem := shape.Problem{Severity: model.SeverityError}
		switch tooFine := s.Wallet(money.Key).CheckAmount(model.Money(money.Delta)); {
		case !slices.Contains(wallets, money.Key):
			problem.Code, problem.Pointer = codeUnknownRef, money.pointer+"/currency"
			problem.Message = fmt.Sprintf("names %.80q, which is neither in %s nor a shop's wallet%s",
				money.Key, KindCurrencies, shape.Suggest(money.Key, wallets))
		case tooFine != nil:
			problem.Code, problem.Pointer, problem.Message = codeInvalid, money.pointer+"/amount", tooFine.Message
		default:
			continue
		}
		s.findings = append(s.findings, content.Finding{Definition: money.definition, Problem: problem})
	}
	s.writtenMoney = nil
}
