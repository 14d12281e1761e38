package ruleset

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

const (
	maxOwnLayers = 12
	// maxAddedLayers is how many other packages may add. With the ruleset's own they fit a LayerSet.
	maxAddedLayers = 48
	maxGuidance    = 4000
)

// Layer is a variant of a ruleset that a player switches on.
type Layer struct {
	Term
	Summary ruletext.Text
	// Bit is the set that holds only this layer.
	Bit LayerSet
	// Conflicts holds the layers that cannot be on with this one, whichever side says so.
	Conflicts LayerSet
	// Added says that the layer comes from outside the ruleset's own file.
	Added                   bool
	Guidance, WorldGuidance string
	// Ladder is nil unless the layer replaces the difficulty ladder.
	Ladder []Step
	Unsold []ItemFilter

	enums      []enumChange
	lootTables []*LootTable
	doc        *jsondoc.Value
	// address names the definition of an added layer.
	address translation.Address
}

// enumChange notes that a layer narrows a field. What it removes is in Ruleset.removedValues.
type enumChange struct {
	field string
	// preset is the new default, or "".
	preset string
}

// readLayers appends layers. They may conflict with each other, and with those declared before.
// For added layers, definitions has the key of each one's definition; it is nil for the ruleset's own.
func (r *reader) readLayers(nodes []shape.Node, definitions []string) {
	first, added := len(r.Layers), definitions != nil
	for _, n := range nodes {
		layer := &Layer{Term: readTerm(n), Bit: 1 << len(r.Layers), Added: added, doc: n.Value}
		if layer.Key != "" && r.Layer(layer.Key) != nil {
			n.Key("id").Failf("%q is the id of another layer of %s", layer.Key, r.Key)
		}
		r.Layers = append(r.Layers, layer)
	}
	for i, n := range nodes {
		r.readLayer(n, r.Layers[first+i])
		if added {
			r.Layers[first+i].setDefinition(definitions[i])
		}
	}
}

// setDefinition completes the addresses of an added layer and of its texts.
func (l *Layer) setDefinition(key string) {
	addresses := []*translation.Address{&l.address, &l.Label.Address, &l.Summary.Address}
	for i := range l.Ladder {
		addresses = append(addresses, &l.Ladder[i].Label.Address)
	}
	for _, table := range l.lootTables {
		addresses = append(addresses, &table.Label.Address)
	}
	for _, address := range addresses {
		address.Kind, address.Key = KindLayers, key
	}
}

func (r *reader) readLayer(n shape.Node, layer *Layer) {
	n.Only("id", "label", "summary", "conflicts", "gm", "fields", "difficultyLadder", "catalogs", "currencies", "items")
	layer.Summary = ruletext.SafeText(n.Key("summary"), 300)
	for _, conflict := range n.Key("conflicts").Items(0, 12) {
		switch other := readReference(conflict, r.Layers, "a layer"); other {
		case nil:
		case layer:
			conflict.Failf("a layer cannot conflict with itself")
		default:
			layer.Conflicts, other.Conflicts = layer.Conflicts|other.Bit, other.Conflicts|layer.Bit
		}
	}
	layer.readGuidance(n.Key("gm"))
	for _, field := range ruletext.Unique(n.Key("fields").Items(0, 24)) {
		r.readEnumChange(field, layer)
	}
	layer.Ladder = r.ladderRules.readLayerLadder(n.Key("difficultyLadder"))
	for _, rule := range n.Key("catalogs").Items(0, 24) {
		r.readHideRule(rule, layer)
	}
	r.readCoinRemoval(n.Key("currencies"), layer)

	items := n.Key("items")
	someOf(items, "market", "lootTables")
	r.readMarketChange(items.Key("market"), layer)
	layer.lootTables = readKeyed(items.Key("lootTables"), 1, 24, func(n shape.Node) *LootTable { return r.readReplacement(n, layer) })
}

func (l *Layer) readGuidance(n shape.Node) {
	n.Only("guidance", "worldGuidance")
	l.Guidance = ruletext.Safe(n.Key("guidance"), maxGuidance)
	l.WorldGuidance = ruletext.Safe(n.Key("worldGuidance"), maxGuidance)
	if total := jsondoc.UTF16Len(l.Guidance) + jsondoc.UTF16Len(l.WorldGuidance); total > maxGuidance && l.Guidance != "" &&
		l.WorldGuidance != "" {
		n.Failf("guidance and worldGuidance have %d characters together; the most allowed is %d", total, maxGuidance)
	}
}

func (r *reader) readEnumChange(n shape.Node, layer *Layer) {
	n.Only("id", "removeValues", "default")
	removals, preset := n.Key("removeValues").Required(), n.Key("default")
	field := r.readField(n.Key("id").Required())
	if field == nil {
		return
	}
	if field.Type != sheet.Enum {
		n.Key("id").Failf("%q is of type %s; a layer can only narrow an enum", field.ID, field.Type)
		return
	}
	left := slices.Clone(field.Values)
	for _, removal := range removals.Items(1, 40) {
		if r.removeValue(removal, field, layer) {
			left = slices.DeleteFunc(left, func(value string) bool { return value == removal.Value.Text })
		}
	}
	switch {
	case len(left) == 0:
		removals.Failf("removes every value of %q; at least one must stay", field.ID)
	case preset.Expect(jsondoc.String) && !slices.Contains(left, preset.Value.Text):
		failUnknown(preset, "one of the values that stay", left)
	case !preset.Present() && field.Default != nil && !slices.Contains(left, field.Default.Str()):
		removals.Failf("removes %.80q, the default of %q; name another under default", field.Default.Str(), field.ID)
	}
	layer.enums = append(layer.enums, enumChange{field.ID, preset.Value.Str()})
}

func (r *reader) removeValue(n shape.Node, field *sheet.Field, layer *Layer) bool {
	if !n.Expect(jsondoc.String) {
		return false
	}
	position := slices.Index(field.Values, n.Value.Text)
	if position < 0 {
		failUnknown(n, "a value of "+field.ID, field.Values)
		return false
	}
	if r.Layout.HideWhenUses(field.ID, n.Value.Text) {
		n.Failf("%.80q cannot be removed, because a hideWhen compares %q with it", n.Value.Text, field.ID)
	}
	if r.removedValues[field.ID] == nil {
		r.removedValues[field.ID] = make([]LayerSet, len(field.Values))
	}
	r.removedValues[field.ID][position] |= layer.Bit
	return true
}

func (r *reader) readHideRule(n shape.Node, layer *Layer) {
	n.Only("id", "hide")
	hide := n.Key("hide").Required()
	hide.Only("filter", "above", "below", "equals", "notIn")
	comparison := ruletext.OneKey(hide, "above", "below", "equals", "notIn")
	filterKey := hide.Key("filter").Required()
	catalog := readReference(n.Key("id").Required(), r.Catalogs, "a catalog")
	if catalog == nil {
		return
	}
	filter := readReference(filterKey, catalog.Filters, "a filter of the catalog "+catalog.Key)
	if filter == nil || comparison == "" {
		return
	}
	matches := readComparison(hide.Key(comparison), filter)
	for _, entry := range catalog.Entries {
		if value := entry.Value(filter); value != nil && matches(value) {
			entry.HiddenBy |= layer.Bit
		}
	}
}

func readComparison(n shape.Node, filter *Filter) func(*FilterValue) bool {
	if numeric := n.Name() == "above" || n.Name() == "below"; filter.Type != "" && numeric != (filter.Type == FilterNumber) {
		n.Failf("does not suit %q, a %s filter; above and below compare numbers, equals and notIn compare text and tags", filter.Key, filter.Type)
	}
	switch n.Name() {
	case "above":
		bound := ruletext.Number(n, 0)
		return func(v *FilterValue) bool { return v.Number > bound }
	case "below":
		bound := ruletext.Number(n, 0)
		return func(v *FilterValue) bool { return v.Number < bound }
	case "equals":
		text := n.Text(0, 80)
		return func(v *FilterValue) bool { return slices.Contains(v.Texts, text) }
	}
	listed := shape.Each(n, 1, 24, func(n shape.Node) string { return n.Text(0, 80) })
	return func(v *FilterValue) bool {
		return len(v.Texts) > 0 && !slices.ContainsFunc(v.Texts, func(text string) bool { return slices.Contains(listed, text) })
	}
}

func (r *reader) readCoinRemoval(n shape.Node, layer *Layer) {
	someOf(n, "removeUnits", "removeFamilies")
	for _, currency := range readReferences(n.Key("removeFamilies"), 1, 6, r.Items.Currencies, "a currency family") {
		currency.RemovedBy |= layer.Bit
		for _, coin := range currency.Coins {
			coin.RemovedBy |= layer.Bit
		}
	}
	for _, unit := range n.Key("removeUnits").Items(1, 60) {
		coin := readReference(unit, r.Items.Coins, "a coin of this ruleset")
		if coin == nil {
			continue
		}
		if coin.Value == 1 && !coin.Currency.RemovedBy.Meets(layer.Bit) {
			unit.Failf("%q is the smallest coin of %q, and only goes with its family; use removeFamilies", coin.Key, coin.Currency.Key)
		}
		coin.RemovedBy |= layer.Bit
	}
}

func (r *reader) readMarketChange(n shape.Node, layer *Layer) {
	someOf(n, "removeSellers", "unsold")
	market := r.Items.Market
	if market == nil {
		if n.Present() {
			n.Failf("the ruleset has no market to change")
		}
		return
	}
	removals := n.Key("removeSellers")
	removed := readReferences(removals, 1, 24, market.Sellers, "a seller")
	for _, seller := range removed {
		seller.removedBy |= layer.Bit
	}
	if len(removed) > 0 && !slices.ContainsFunc(market.Sellers, func(s *Seller) bool { return !s.removedBy.Meets(layer.Bit) }) {
		removals.Failf("removes every seller; at least one must stay")
	}
	r.readUnsold(n.Key("unsold"), layer)
}

func (r *reader) readUnsold(n shape.Node, layer *Layer) {
	layer.Unsold = shape.Each(n, 1, 12, r.Items.readFilter)
	if len(layer.Unsold) == 0 {
		return
	}
	total := len(r.Items.Market.Unsold)
	for _, declared := range r.Layers {
		total += len(declared.Unsold)
	}
	if total > maxUnsold {
		n.Failf("brings the unsold filters of the market and all its layers to %d; the most allowed is %d", total, maxUnsold)
	}
	for _, catalog := range r.Catalogs {
		for _, entry := range catalog.Entries {
			if entry.Item != nil && anyMatches(layer.Unsold, entry.Item) {
				entry.Item.UnsoldBy |= layer.Bit
			}
		}
	}
}

func (r *reader) readReplacement(n shape.Node, layer *Layer) *LootTable {
	n.Only("id", "label", "rolls", "entries")
	for _, line := range n.Key("entries").Items(1, 48) {
		line.Only("item", "filter", "coins", "weight", "count")
	}
	readReference(n.Key("id"), r.Items.LootTables, "a loot table of the ruleset, and a layer can only replace one")
	table := r.readLootTable(n)
	table.Layer = layer
	return table
}
