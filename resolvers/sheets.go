package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
	"github.com/lorekeep/lorekeep/internal/service/saves/sheets"
	"github.com/lorekeep/lorekeep/model"
)

type sheetResolver struct{ *Resolver }

func (r root) Sheet() generated.SheetResolver { return sheetResolver(r) }

func (r queryResolver) Sheet(ctx context.Context, id string) (*model.Sheet, error) {
	return r.SheetService.Find(ctx, id)
}

func (r *Resolver) findSheet(ctx context.Context, parts []string) (*model.Sheet, error) {
	return r.SheetService.Find(ctx, model.NewID(model.TypeSheet, parts...))
}

func (r playerResolver) Sheets(
	ctx context.Context, player *model.Player, inRun *bool, first int, after *string,
) (*bind.SheetConnection, error) {
	return r.pageOfSheets(ctx, sheets.Filter{Player: *player, InRun: inRun}, bind.Page{First: first, After: after})
}

func (r *Resolver) pageOfSheets(ctx context.Context, filter sheets.Filter, page bind.Page) (*bind.SheetConnection, error) {
	return bind.PageBySequence(page, bind.Stored[int64, *model.Sheet]{
		Fetch: func(before int64, limit int) ([]*model.Sheet, error) {
			return withinResponse(ctx, func() ([]*model.Sheet, error) { return r.SheetService.List(ctx, filter, before, limit) })
		},
		Count:    func() (int, error) { return r.SheetService.Count(ctx, filter) },
		Position: func(stored *model.Sheet) int64 { return stored.Number },
	}, bind.Same)
}

// withinResponse counts a page's documents against the size of the response,
// selected or not, so that nested pages cannot fill the server's memory. Once
// that size is passed the whole response is refused, and nothing more is kept.
func withinResponse[Row interface{ Size() int }](ctx context.Context, fetch func() ([]Row, error)) ([]Row, error) {
	if request.Stopped(ctx) {
		return nil, nil
	}
	rows, err := fetch()
	for _, row := range rows {
		if !request.Charge(ctx, budget.Bytes, row.Size()) {
			return nil, nil
		}
	}
	return rows, err
}

// fromReading migrates the documents of a sheet or of its checkpoint once for
// all the fields that need them, and takes one part of the result.
func fromReading[Part any](
	ctx context.Context, r *Resolver, of *model.Sheet, documents *model.SheetDocuments, part func(*sheet.Reading) Part,
) (none Part, err error) {
	reading, err := request.Once(ctx, documents, func() (*sheet.Reading, error) { return r.SheetService.Read(ctx, of, *documents) })
	if err != nil {
		return none, err
	}
	return part(reading), nil
}

func documentOf(reading *sheet.Reading) *jsondoc.Value { return reading.Document }
func liveOf(reading *sheet.Reading) *jsondoc.Value     { return reading.Live }

func (r sheetResolver) StoredLayout(ctx context.Context, s *model.Sheet) (int, error) {
	return fromReading(ctx, r.Resolver, s, &s.SheetDocuments, (*sheet.Reading).StoredLayout)
}

func (r sheetResolver) Document(ctx context.Context, s *model.Sheet) (*jsondoc.Value, error) {
	return fromReading(ctx, r.Resolver, s, &s.SheetDocuments, documentOf)
}

func (r sheetResolver) Live(ctx context.Context, s *model.Sheet) (*jsondoc.Value, error) {
	return fromReading(ctx, r.Resolver, s, &s.SheetDocuments, liveOf)
}

func (r sheetResolver) Evaluation(ctx context.Context, s *model.Sheet) (*sheet.Evaluation, error) {
	return fromReading(ctx, r.Resolver, s, &s.SheetDocuments, (*sheet.Reading).Evaluation)
}

func (r sheetResolver) Violations(ctx context.Context, s *model.Sheet) ([]*sheet.Violation, error) {
	violations, err := fromReading(ctx, r.Resolver, s, &s.SheetDocuments, (*sheet.Reading).Violations)
	return bind.Pointers(violations), err
}

func (r sheetResolver) Migration(ctx context.Context, s *model.Sheet) (*sheet.Reading, error) {
	return fromReading(ctx, r.Resolver, s, &s.SheetDocuments, bind.Same)
}

func (r sheetResolver) Ruleset(ctx context.Context, s *model.Sheet) (*rulesetview.Source, error) {
	source, _, err := r.SheetService.Ruleset(ctx, s)
	return source, err
}

func (r sheetResolver) View(ctx context.Context, s *model.Sheet, locale *model.Locale) (*rulesetview.View, error) {
	source, layers, err := r.SheetService.Ruleset(ctx, s)
	if source == nil {
		return nil, err
	}
	return source.View(layers, r.readerOf(ctx, source, locale)), nil
}

func (r mutationResolver) SheetCreate(ctx context.Context, input api.SheetCreateInput) (*api.SheetPayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, input.Player)
	if err != nil {
		return nil, err
	}
	return sheetPayload(r.SheetService.Create(ctx, player, sheets.Draft{
		Destination: sheets.Destination{Ruleset: input.Ruleset, Run: input.Run}, Name: input.Name,
		Character: sheet.Character{Document: input.Document, Live: input.Live},
	}, input.IdempotencyKey))
}

func (r mutationResolver) SheetEdit(ctx context.Context, input api.SheetEditInput) (*api.SheetPayload, error) {
	return sheetPayload(r.SheetService.Edit(ctx, sheets.Edit{
		Sheet: input.Sheet, ExpectedEditVersion: input.ExpectedEditVersion, Rename: input.Name.IsSet(), Name: input.Name.Value(),
		Character: sheet.Character{Document: input.Document, Live: input.Live},
	}))
}

func (r mutationResolver) SheetCopy(ctx context.Context, input api.SheetCopyInput) (*api.SheetPayload, error) {
	return sheetPayload(r.SheetService.Copy(ctx, sheets.Copy{Sheet: input.Sheet, Run: input.Run, Name: input.Name}, input.IdempotencyKey))
}

func sheetPayload(changed *model.Sheet, err error) (*api.SheetPayload, error) {
	userErrors, err := refusals(err)
	return &api.SheetPayload{Sheet: changed, UserErrors: userErrors}, err
}

func (r mutationResolver) SheetDelete(ctx context.Context, input api.SheetDeleteInput) (*api.SheetDeletePayload, error) {
	if err := r.SheetService.Delete(ctx, input.Sheet, input.ExpectedEditVersion); err != nil {
		userErrors, err := refusals(err)
		return &api.SheetDeletePayload{UserErrors: userErrors}, err
	}
	return &api.SheetDeletePayload{DeletedID: &input.Sheet}, nil
}
