package direct

import (
	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	view "github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
)

type edge = bind.Edge[*view.Entry]

var entryEdge = table[edge]{
	"cursor": text(func(e *edge) string { return e.Cursor }),
	"node":   object(func(e *edge) *view.Entry { return e.Node }, entry),
}

var entry = table[view.Entry]{
	"id":        text((*view.Entry).ID),
	"key":       text((*view.Entry).Key),
	"reference": text((*view.Entry).Reference),
	"label":     text((*view.Entry).Label),
	"summary":   optionalText((*view.Entry).Summary),
	"isHidden":  boolean((*view.Entry).IsHidden),
	"hiddenBy":  list((*view.Entry).HiddenBy, layer),
	"filters":   list((*view.Entry).Filters, filterValue),
	"rows":      list((*view.Entry).Rows, row),
	"item":      object((*view.Entry).Item, item),
	"price":     object((*view.Entry).Price, price),
	"document":  document((*view.Entry).Document),
}

var layer = table[view.Layer]{
	"key":     text(func(l *view.Layer) string { return l.Key }),
	"label":   text(func(l *view.Layer) string { return l.Label }),
	"summary": optionalText(func(l *view.Layer) *string { return l.Summary }),
	"isAdded": boolean(func(l *view.Layer) bool { return l.IsAdded }),
}

var filterValue = table[view.FilterValue]{
	"key":     text(func(f *view.FilterValue) string { return f.Key }),
	"label":   text(func(f *view.FilterValue) string { return f.Label }),
	"number":  optionalFloat(func(f *view.FilterValue) *float64 { return f.Number }),
	"options": list(func(f *view.FilterValue) []*view.Option { return f.Options }, option),
}

var option = table[view.Option]{
	"value":     text(func(o *view.Option) string { return o.Value }),
	"label":     text(func(o *view.Option) string { return o.Label }),
	"isRemoved": boolean((*view.Option).IsRemoved),
	"removedBy": list(func(o *view.Option) []*view.Layer { return o.RemovedBy }, layer),
}

var row = table[view.Row]{
	"list":          text(func(r *view.Row) string { return r.List }),
	"values":        document(func(r *view.Row) *jsondoc.Value { return r.Values }),
	"displayValues": document(func(r *view.Row) *jsondoc.Value { return r.DisplayValues }),
}

var term = table[view.Term]{
	"key":   text(func(t *view.Term) string { return t.Key }),
	"label": text(func(t *view.Term) string { return t.Label }),
}

var item = table[view.Item]{
	"category":  object(func(i *view.Item) *view.Term { return i.Category }, term),
	"rarity":    object(func(i *view.Item) *view.Term { return i.Rarity }, term),
	"tags":      list(func(i *view.Item) []*view.Term { return i.Tags }, term),
	"isService": boolean(func(i *view.Item) bool { return i.IsService }),
	"basePrice": object(func(i *view.Item) *view.Price { return i.BasePrice }, price),
	"place":     object(func(i *view.Item) *view.Place { return i.Place }, place),
	"limited":   optionalText(func(i *view.Item) *string { return i.Limited }),
	"isForSale": boolean(func(i *view.Item) bool { return i.IsForSale }),
	"unsoldBy":  list(func(i *view.Item) []*view.Layer { return i.UnsoldBy }, layer),
}

var place = table[view.Place]{
	"key":   text(func(p *view.Place) string { return p.Key }),
	"label": text(func(p *view.Place) string { return p.Label }),
	"purse": object(func(p *view.Place) *view.Price { return p.Purse }, price),
}

var price = table[view.Price]{
	"amount":     integer((*view.Price).Amount),
	"unit":       object((*view.Price).Unit, coin),
	"worth":      integer((*view.Price).Worth),
	"text":       text((*view.Price).Text),
	"repricedBy": list((*view.Price).RepricedBy, layer),
}

var coin = table[view.Coin]{
	"key":       text((*view.Coin).Key),
	"label":     text((*view.Coin).Label),
	"one":       optionalText((*view.Coin).One),
	"value":     integer((*view.Coin).Value),
	"isRemoved": boolean((*view.Coin).IsRemoved),
	"removedBy": list((*view.Coin).RemovedBy, layer),
}
