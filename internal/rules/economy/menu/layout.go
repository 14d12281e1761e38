package menu

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// Columns is the width of every menu.
const Columns = 9

const (
	standardRows = 6
	extendedRows = 10
	maxCells     = Columns * extendedRows

	buttonPrefix = "shop_button:"
	tabPrefix    = "view:"
	markerType   = "SHOP_ITEM"
	// viewFrame is the layoutId of a frame that the active view fills.
	viewFrame = "@view"
)

// guiButtons are the buttons of TypeWriter's other menus that work in a shop. A layout may write "gui:" as the prefix, or in the type.
var guiButtons = map[string]Action{"gui:back": Back, "gui:close": Close}

// cell is a column and a row, from the top left.
type cell struct{ x, y int }

func (c cell) plus(other cell) cell { return cell{c.x + other.x, c.y + other.y} }
func (c cell) slot() int            { return c.y*Columns + c.x }

// area is a rectangle of cells.
type area struct {
	origin        cell
	width, height int
}

func (a area) has(c cell) bool {
	return c.x >= a.origin.x && c.x < a.origin.x+a.width && c.y >= a.origin.y && c.y < a.origin.y+a.height
}

func (a area) size() int { return a.width * a.height }

// at returns the i-th cell, counting row by row.
func (a area) at(i int) cell { return a.origin.plus(cell{i % a.width, i / a.width}) }

// layout is a list of elements, or of frames that hold other layouts.
type layout struct {
	node     shape.Node
	id       string
	elements []*element
	frames   []frame
	// unsupported names the case of a layout that only the game can draw.
	unsupported string
}

type frame struct {
	node shape.Node
	area
	id, layoutID string
}

// element is one item of a layout: a marker, a button, a tab or decoration.
type element struct {
	node   shape.Node
	cells  []cell
	marker bool
	// action is empty for a marker and for decoration.
	action   Action
	quantity int
	view     string

	icon        *shop.Item
	name        shop.Text
	lore        []shop.Text
	visibleIf   shop.Criteria
	clickableIf shop.Criteria
	// snippet names the label of a button of the default layouts.
	snippet string
}

func (e *element) active() bool { return e.marker || e.action != "" }

// reader reads the parts of one definition.
type reader struct {
	snapshot   *content.Snapshot
	definition *content.Definition
}

func (r reader) item(n shape.Node) *shop.Item { return shop.ReadItem(r.snapshot, r.definition, n) }

// lines reads a list of texts, or one text.
func (r reader) lines(n shape.Node) []shop.Text {
	switch {
	case !n.Value.Is(jsondoc.String):
		return shop.ReadLines(r.definition, n)
	case n.Value.Text == "":
		return nil
	}
	return []shop.Text{shop.ReadText(r.definition, n, "")}
}

func readString(n shape.Node) string { return strings.TrimSpace(shop.Constant(n).TextOr("")) }

func readInt(n shape.Node, fallback int) int {
	return shop.Constant(n).IntOr(fallback, math.MinInt32, math.MaxInt32)
}

// permission reads a permission, which is the fact of that name being above 0.
func permission(n shape.Node) shop.Criteria {
	if fact := readString(n); fact != "" {
		return shop.Criteria{{Fact: fact, Operator: ">"}}
	}
	return nil
}

func visibility(n shape.Node) shop.Criteria {
	return append(shop.ReadCriteria(n.Key("criteria")), permission(n.Key("viewPermission"))...)
}

// layout accepts a bare {id, items} as well as {case, value}.
func (r reader) layout(n shape.Node) *layout {
	form := "simple"
	if n.Value.Get("case") != nil {
		form, n = readString(n.Key("case")), n.Key("value").Required()
	} else if n.Value.Get("frames") != nil {
		form = "frame"
	}
	read := &layout{node: n, id: readString(n.Key("id").Required())}
	switch form {
	case "simple":
		read.elements = shape.Each(n.Key("items").Nullable(), 0, maxElements, r.element)
	case "frame":
		read.frames = shape.Each(n.Key("frames").Nullable(), 0, maxCells, r.frame)
	default:
		read.unsupported = form
	}
	return read
}

func (r reader) frame(n shape.Node) frame {
	return frame{
		node: n, id: readString(n.Key("id")), layoutID: readString(n.Key("layoutId")),
		area: area{cell{readInt(n.Key("x"), 0), readInt(n.Key("y"), 0)}, readInt(n.Key("width"), Columns), readInt(n.Key("height"), 1)},
	}
}

func (r reader) element(n shape.Node) *element {
	read := &element{
		node: n, cells: readCells(n), icon: r.item(n.Key("item")),
		name: shop.ReadText(r.definition, n.Key("displayName"), ""), lore: r.lines(n.Key("lore")),
		visibleIf: visibility(n), clickableIf: permission(n.Key("clickPermission")),
	}
	read.readButton(n.Key("buttonPrefix"), n.Key("buttonType"))
	return read
}

// readCells returns the cells that an element covers. Counts are capped just above the largest grid, so that a huge count
// is cheap and is still reported as off the grid.
func readCells(n shape.Node) []cell {
	start := cell{readInt(n.Key("x"), 0), readInt(n.Key("y"), 0)}
	atLeastOne := func(key string) int { return max(readInt(n.Key(key), 1), 1) }
	count, repeat, gap := min(atLeastOne("count"), extendedRows+1), min(atLeastOne("repeatY"), extendedRows+1), atLeastOne("gap")
	along, across := cell{gap, 0}, cell{0, gap}
	switch shape.Word(shop.Constant(n.Key("direction")), "", "right", "left", "down", "up") {
	case "":
		if count > 1 || repeat > 1 {
			n.Warnf(codeNoEffect, `has no direction, so it takes one cell whatever count and repeatY say; add "direction": "right"`)
		}
		return []cell{start}
	case "left":
		along = cell{-gap, 0}
	case "down":
		along, across = across, along
	case "up":
		along, across = cell{0, -gap}, along
	}
	var cells []cell
	for j := range repeat {
		for i := range count {
			cells = append(cells, start.plus(cell{i*along.x + j*across.x, i*along.y + j*across.y}))
		}
	}
	return cells
}

func (e *element) readButton(prefixNode, typeNode shape.Node) {
	prefix, written := readString(prefixNode), readString(typeNode)
	if action := cmp.Or(guiButtons[strings.ToLower(prefix+written)], guiButtons[written]); action != "" {
		e.action = action
		return
	}
	name, argument, hasArgument := strings.Cut(written, ":")
	action := Action(name)
	known := action.NeedsProduct() || slices.Contains(navigationActions, action)
	switch {
	case written == "":
	case prefix == tabPrefix:
		e.action, e.view = OpenView, written
	case written == markerType && (prefix == buttonPrefix || prefix == ""):
		e.marker = true
	case prefix != buttonPrefix:
		prefixNode.Warnf(codeWrongPrefix, "is %s, so the button %.40q does nothing; write %q, or %q for a tab",
			jsondoc.NewString(prefix), written, buttonPrefix, tabPrefix)
	case action == Buy || action == Sell:
		e.action, e.quantity = action, 1
		if hasArgument {
			e.quantity = readButtonQuantity(typeNode, argument)
		}
	case known && !hasArgument:
		e.action = action
	case known:
		typeNode.Warnf(codeUnknownButton, "is %.40q, so the button does nothing; only BUY_1 and SELL_1 take a quantity", written)
	default:
		typeNode.Warnf(codeUnknownButton, "is %.40q, so the button does nothing%s", written, shape.Suggest(name, buttonTypes()))
	}
}

func readButtonQuantity(n shape.Node, argument string) int {
	if quantity, ok := ParseQuantity(argument); ok {
		return quantity
	}
	if _, err := strconv.ParseFloat(argument, 64); err == nil {
		n.Failf("asks for %.40s units; a quantity is a whole number from 1 to %d", argument, math.MaxInt32)
	} else {
		n.Warnf(codeUnknownButton, "has %.40q for a quantity, so the button trades 1 unit", argument)
	}
	return 1
}

func buttonTypes() []string {
	types := []string{markerType}
	for _, action := range shop.Actions[1:] {
		types = append(types, string(action))
	}
	for _, action := range navigationActions {
		types = append(types, string(action))
	}
	return types
}
