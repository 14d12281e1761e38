package bind

import "github.com/lorekeep/lorekeep/internal/rules/content/content"

// Asset is an asset within its revision.
type Asset struct {
	Path, SHA256, MediaType string
	Bytes                   int
	Width, Height           *int

	Source   *content.Asset
	Snapshot *content.Snapshot
}

// NewAsset shows an asset; nil gives nil.
func NewAsset(snapshot *content.Snapshot, a *content.Asset) *Asset {
	if a == nil {
		return nil
	}
	return &Asset{a.Path, a.SHA256, a.MediaType, a.Bytes, OrNull(a.Width), OrNull(a.Height), a, snapshot}
}

func assetsOf(snapshot *content.Snapshot, definition *content.Definition) []*Asset {
	return Map(snapshot.AssetsOf(definition), func(asset *content.Asset) *Asset { return NewAsset(snapshot, asset) })
}

// Assets lists those that the definition names.
func (d *Definition) Assets() []*Asset { return assetsOf(d.Snapshot, d.Source) }

// AssetsBefore lists those that the old definition names.
func (c *DefinitionChange) AssetsBefore() []*Asset { return assetsOf(c.Diff.Before, c.Before) }

// AssetsAfter lists those that the new definition names.
func (c *DefinitionChange) AssetsAfter() []*Asset { return assetsOf(c.Diff.After, c.After) }
