package content

import (
	"slices"

	"github.com/lorekeep/lorekeep/model"
)

// KindOfAssets is the kind whose definitions describe a package's images, sounds and other files. Each key is a file's path.
const KindOfAssets = "package-assets"

// Asset describes a file. Its bytes are a blob, and are never held with the revision.
type Asset struct {
	Path, SHA256, MediaType string
	Bytes                   int
	// Width and Height are 0 unless it is an image whose size is known.
	Width, Height int
}

// AssetOf returns the asset that a definition describes, or nil if the definition is nil or describes none.
func AssetOf(definition *Definition) *Asset {
	if definition == nil || definition.Kind != KindOfAssets {
		return nil
	}
	count := func(key string) int {
		n, _ := definition.Body.Get(key).Float()
		return int(min(max(n, 0), 1<<31-1))
	}
	asset := &Asset{
		Path: definition.Key, SHA256: definition.Body.Get("sha256").Str(), MediaType: definition.Body.Get("mediaType").Str(),
		Bytes: count("bytes"), Width: count("width"), Height: count("height"),
	}
	if !model.IsSHA256(asset.SHA256) || asset.MediaType == "" {
		return nil
	}
	return asset
}

// AssetsOf lists the assets that a definition names, once each. For the definition of an asset it lists that asset.
func (s *Snapshot) AssetsOf(definition *Definition) (assets []*Asset) {
	if definition == nil {
		return nil
	}
	seen := map[*Definition]bool{}
	add := func(named *Definition) {
		if !seen[named] {
			seen[named], assets = true, append(assets, AssetOf(named))
		}
	}
	add(definition)
	s.Kind(definition.Kind).VisitLinks(definition.Body, func(link Link) { add(s.Target(link)) })
	return slices.DeleteFunc(assets, func(asset *Asset) bool { return asset == nil })
}

// MediaTypes maps the hash of each of the snapshot's assets to its media type. The map is shared.
func (s *Snapshot) MediaTypes() map[string]string { return mediaTypes.Of(s) }

var mediaTypes = Derive(func(s *Snapshot) map[string]string {
	types := map[string]string{}
	for _, definition := range s.Definitions(KindOfAssets) {
		if asset := AssetOf(definition); asset != nil {
			types[asset.SHA256] = asset.MediaType
		}
	}
	return types
})
