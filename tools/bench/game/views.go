package game

// The pages, by the names that a GraphQL server binds to.
type (
	// EntryPage is a page of a catalog.
	EntryPage = Page[*Entry]
	// CreaturePage is a page of creatures.
	CreaturePage = Page[*Creature]
)

// Ruleset leads to the views of Content.
type Ruleset struct{ Content *Content }

// View returns the ruleset under some layers, in a language.
func (r *Ruleset) View(layers []string, locale *string) *View {
	if locale == nil {
		locale = new("en")
	}
	return &View{Catalog{r.Content.Views[ViewKey(*locale, layers)]}}
}

// View is a ruleset with one catalog.
type View struct{ catalog Catalog }

// Catalog returns the catalog, or nil for another key.
func (v *View) Catalog(key string) *Catalog {
	if key != Key {
		return nil
	}
	return &v.catalog
}

// Catalog is a list of entries.
type Catalog struct{ all []*Entry }

// Entries returns the first page.
func (c *Catalog) Entries(first int) *EntryPage { return First(c.all, first) }
