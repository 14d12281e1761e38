package shop

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// DefaultStackSize is the stack size of an item that states none.
const DefaultStackSize = 64

// Item is a thing that an inventory holds: a definition of kind items, or an
// item object as TypeWriter writes it.
type Item struct {
	Key string
	// Name may be empty; see Label.
	Name      Text
	Lore      []Text
	StackSize int
	// Material is the game's name for the look, such as "COPPER_INGOT", if known.
	Material string
	// Amount is the number that an icon shows. It plays no part in a trade.
	Amount int
	// Body is the definition or the item object. It is nil for an item that the revision does not know.
	Body *jsondoc.Value
	// Definition is nil for an item object.
	Definition *content.Definition
}

// Label returns the name, else the material in words, else the key.
func (i *Item) Label() Text {
	switch {
	case i.Name.Source != "":
		return i.Name
	case i.Material == "":
		return Text{Source: i.Key}
	}
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(i.Material, "_", " ")))
	for i, word := range words {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		words[i] = string(letters)
	}
	return Text{Source: strings.Join(words, " ")}
}

// labelInList returns the label for a line of a barter. It is empty for an item that is known only by its hash.
func (i *Item) labelInList() Text {
	switch {
	case i.Name.Source != "":
		return i.Name
	case i.Material != "":
		return Text{Source: strings.ToLower(i.Label().Source)}
	case i.Definition != nil:
		return i.Label()
	}
	return Text{}
}

func (i *Item) hasDerivedLabel() bool {
	return i.Name.Source == "" && (i.Material != "" || i.Definition != nil)
}

// Items holds every item that a revision knows.
type Items struct {
	snapshot *content.Snapshot
	// objects holds the item objects that the shops mention.
	objects map[string]*Item
}

var definedItems = content.Derive(func(snapshot *content.Snapshot) map[string]*Item {
	items := map[string]*Item{}
	for _, definition := range snapshot.Definitions(KindItems) {
		items[definition.Key] = definedItem(definition)
	}
	return items
})

// Find returns the item with a key, or nil.
func (i *Items) Find(key string) *Item {
	if item := definedItems.Of(i.snapshot)[key]; item != nil {
		return item
	}
	return i.objects[key]
}

// Get is like Find, but for an unknown key it returns an item with only the defaults. Players can still hold an item that
// a release has removed.
func (i *Items) Get(key string) *Item {
	if item := i.Find(key); item != nil {
		return item
	}
	return &Item{Key: key, StackSize: DefaultStackSize, Amount: 1}
}

// Keys lists the keys of all items, sorted.
func (i *Items) Keys() []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(i.objects)), maps.Keys(definedItems.Of(i.snapshot)))
	slices.Sort(keys)
	return keys
}

// definedItem reads the fields that it can use and ignores the rest, because a definition of kind items may be any object.
func definedItem(definition *content.Definition) *Item {
	body := definition.Body
	item := &Item{
		Key: definition.Key, Body: body, Definition: definition, Amount: 1,
		Name: textAt(definition, "/name", body.Get("name").Str()), Material: body.Get("material").Str(),
	}
	root, _ := shape.Read(body, codeInvalid)
	item.StackSize = readStackSize(root)
	if lore := body.Get("lore").Str(); lore != "" {
		item.Lore = []Text{textAt(definition, "/lore", lore)}
	}
	for i, line := range body.Get("lore").Elements() {
		item.Lore = append(item.Lore, textAt(definition, jsondoc.Index("/lore", i), line.Str()))
	}
	return item
}

func readStackSize(item shape.Node) int {
	return item.Key("stackSize").Nullable().IntOr(DefaultStackSize, 1, MaxCount)
}

// ReadItem reads an item field of a definition: the key of a definition of kind
// items, or an item object. It returns nil for none.
func ReadItem(snapshot *content.Snapshot, in *content.Definition, n shape.Node) *Item {
	n = Constant(n)
	if !n.Present() {
		return nil
	}
	if !n.Value.Is(jsondoc.String) {
		return reader{definition: in}.itemObject(n)
	}
	definition, hint := readReference(n, snapshot, KindItems)
	if hint != "" {
		n.FailCodef(codeUnknownRef, "%s", hint)
	}
	if definition == nil {
		return nil
	}
	return definedItems.Of(snapshot)[definition.Key]
}

// item reads an item that is traded, and adds it to the revision's Items so that it can be found by key.
func (r reader) item(n shape.Node) *Item {
	item := ReadItem(r.items.snapshot, r.definition, n)
	if item == nil {
		return nil
	}
	checkKey(n, item.Key)
	if r.items.Find(item.Key) == nil {
		r.items.objects[item.Key] = item
	}
	return item
}

func (r reader) itemObject(n shape.Node) *Item {
	item := &Item{StackSize: DefaultStackSize, Amount: 1, Body: n.Value}
	value := n.Key("value").Required()
	identity := value.Value.Shallow()
	switch shape.Word(n.Key("case").Required(), "", "custom_item", "serialized_item") {
	case "custom_item":
		components := r.components(value.Key("components"), item)
		if len(components) == 0 {
			return nil
		}
		identity.Set("components", jsondoc.NewArray(components...))
	case "serialized_item":
		item.Material = readString(value.Key("material"))
		item.Name = ReadText(r.definition, value.Key("name"), "")
		item.Amount = readCount(value.Key("amount"), 1)
		if value.Key("bytes").Required().Text(1, shape.Unbounded) == "" {
			return nil
		}
		identity.Delete("amount")
	default:
		return nil
	}
	object := n.Value.Shallow()
	object.Set("value", identity)
	item.Key = "sha256:" + strings.TrimPrefix(jsondoc.Canonical.Hash(object), "sha256:")
	return item
}

// components copies the material, name, lore and amount into item. It returns the components that identify the item, which
// are all but the amount.
func (r reader) components(list shape.Node, item *Item) []*jsondoc.Value {
	var identity []*jsondoc.Value
	for _, component := range Constant(list).Items(0, shape.Unbounded) {
		value := component.Key("value").Required()
		switch name := component.Key("case").Required().TextOr(""); name {
		case "amount":
			item.Amount = readCount(value.Key("amount"), 1)
			continue
		case "material":
			item.Material = readString(value.Key("material"))
		case "item_name":
			item.Name = ReadText(r.definition, value.Key("name"), "")
		case "lore":
			item.Lore = []Text{ReadText(r.definition, value.Key("lore"), "")}
		default:
			if hint := shape.Suggest(name, []string{"amount", "material", "item_name", "lore"}); hint != "" {
				component.Key("case").Warnf(codeUnknownKey, "is %.40q, which is kept but not read%s", name, hint)
			}
			for _, member := range value.Members() {
				Constant(member)
			}
		}
		identity = append(identity, component.Value)
	}
	return identity
}
