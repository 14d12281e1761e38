package bind

import (
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/registryindex"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// Pages of the registry's index. The API calls the registry a catalog.
type (
	CatalogPackageConnection = Connection[*CatalogPackage]
	CatalogPackageEdge       = Edge[*CatalogPackage]
	DroppedPackageConnection = Connection[*registryindex.Dropped]
	DroppedPackageEdge       = Edge[*registryindex.Dropped]
)

// CatalogIndex is empty, because each of its fields reads the registry's index itself.
type CatalogIndex struct{}

// CatalogPackage is one package that the registry offers.
type CatalogPackage struct {
	Key, Version, Name, Description     string
	Language                            *Language
	Category, IconURL, DocumentationURL *string
	Bytes                               int
	Locales                             []model.Locale
	Installed                           *model.RulesetVersion
}

// NewCatalogPackage shows a card beside what is installed of its package, which may be nil.
func NewCatalogPackage(card registryindex.Card, installed *model.RulesetVersion) *CatalogPackage {
	return &CatalogPackage{
		Key: card.Manifest.Key, Version: card.Manifest.Version, Name: card.Name, Description: card.Description,
		Language: &Language{card.Locale, locale.DirectionOf(card.Locale)},
		Category: OrNull(card.Category), IconURL: OrNull(card.IconURL), DocumentationURL: OrNull(card.DocumentationURL),
		Bytes: card.Artifact.Bytes, Locales: card.Locales(), Installed: installed,
	}
}

// IsUpdate reports whether an older version is installed.
func (p *CatalogPackage) IsUpdate() bool {
	return p.Installed != nil && rulepack.CompareVersions(p.Version, p.Installed.Package.Version) > 0
}

// LanguagePack is the state of one language of an installed ruleset.
type LanguagePack struct {
	Locale      model.Locale
	IsInstalled bool
	Failure     *string
	RetryAt     *time.Time
}
