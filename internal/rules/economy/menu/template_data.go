package menu

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/economy/shop"
)

// TemplateData holds what a text can mention beyond its own storefront. Few texts do, so a caller starts
// with the zero value, and loads only what Renderer.Needs reports.
type TemplateData struct {
	// PlayerName is the customer's display name, else their key. It is nil until it is loaded.
	PlayerName *string
	// Shops holds other shops by key, as the same reader sees them.
	Shops map[string]*shop.Storefront
}

// Needs lists what rendered texts mentioned and the TemplateData did not hold.
type Needs struct {
	PlayerName bool
	Shops      []*shop.Shop
}

// IsEmpty reports whether nothing was missing.
func (n Needs) IsEmpty() bool { return !n.PlayerName && len(n.Shops) == 0 }

// Needs returns what was missing for the texts rendered so far. Those texts have nothing in its place, so
// the caller loads it and renders them again with a new Renderer.
func (r Renderer) Needs() Needs { return *r.needs }

func (r Renderer) playerName() string {
	if r.data.PlayerName == nil {
		r.needs.PlayerName = true
	}
	return orZero(r.data.PlayerName)
}

// storefrontOf returns the renderer's own storefront or another shop's. It returns nil for one that is not loaded.
func (r Renderer) storefrontOf(wanted *shop.Shop) *shop.Storefront {
	if r.LiveState != nil && r.Shop == wanted {
		return r.Storefront
	}
	other := r.data.Shops[wanted.Key]
	if other == nil && !slices.Contains(r.needs.Shops, wanted) {
		r.needs.Shops = append(r.needs.Shops, wanted)
	}
	return other
}
