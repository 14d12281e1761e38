package typedschema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
)

// The cells of an _Asset.
const (
	assetPathSlot = iota
	assetHashSlot
	assetTypeSlot
	assetBytesSlot
	assetWidthSlot
	assetHeightSlot
)

// assetField returns the field that shows the assets which another field names.
func (c *tableSet) assetField(source *outline.Field, name string, raw *valueType) *field {
	to := &link{gathers: source.Gathers, isAsset: true}
	if assets := c.byKind[content.KindOfAssets]; assets != nil {
		to.targets = []*table{assets}
	}
	typ := linkType(raw, to, true)
	typ.leaf().nullable = true
	return &field{
		name: strings.TrimSuffix(name, "_") + "_asset", key: source.Key, typ: typ,
		description: fmt.Sprintf("The asset that %s names.", quote(source.Key)),
	}
}

func (c *tableSet) omitTakenAssetFields(t *table, object *objectType) {
	given := map[string]bool{}
	object.assets = slices.DeleteFunc(object.assets, func(f *field) bool {
		isTaken := object.has(f.name) || given[f.name]
		if isTaken {
			c.omit(t, "the asset in %q needs the name %q, which another key has, so it has no field", f.key, f.name)
		}
		given[f.name] = true
		return isTaken
	})
}

func (d *describer) assetType() string {
	return d.define(ast.Object, "_Asset", "A file of the game, such as an image or a sound.", func(object *ast.Definition) {
		d.bind(object, newField("url", required("String"),
			"Where to fetch it. For an asset that is not public, the address is signed and works for at least 10 minutes."),
			binding{action: readAssetURL})
		for slot, f := range []*ast.FieldDefinition{
			assetPathSlot:   newField("path", required("String"), "Its path in its package."),
			assetHashSlot:   newField("sha256", required("String"), "The SHA-256 of its bytes."),
			assetTypeSlot:   newField("mediaType", required("String"), "Such as `image/png`."),
			assetBytesSlot:  newField("bytes", required("Int"), "Its size."),
			assetWidthSlot:  newField("width", optional("Int"), "An image's width in pixels."),
			assetHeightSlot: newField("height", optional("Int"), "An image's height in pixels."),
		} {
			d.bind(object, f, binding{action: readCell, slot: slot})
		}
	})
}

func assetCell(asset *content.Asset) cell {
	if asset == nil {
		return cell{}
	}
	pixels := func(n int) cell {
		if n == 0 {
			return cell{}
		}
		return tokenCell(strconv.Itoa(n))
	}
	return compositeCell([]cell{
		assetPathSlot: textCell(asset.Path), assetHashSlot: textCell(asset.SHA256), assetTypeSlot: textCell(asset.MediaType),
		assetBytesSlot: tokenCell(strconv.Itoa(asset.Bytes)), assetWidthSlot: pixels(asset.Width), assetHeightSlot: pixels(asset.Height),
	})
}

func (r *run) assetURL(s *step, cells []cell) bool {
	const work = 40
	r.charge(work)
	url := textCell(r.request.AssetURL(&content.Asset{SHA256: cells[assetHashSlot].text, MediaType: cells[assetTypeSlot].text}))
	return r.value(s, s.definition.Type, &url, nil)
}
