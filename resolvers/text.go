package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/internal/rules/economy/richtext"
	"github.com/lorekeep/lorekeep/internal/rules/economy/snippet"
	"github.com/lorekeep/lorekeep/model"
)

type snippetResolver struct{ *Resolver }

func (r root) Snippet() generated.SnippetResolver { return snippetResolver(r) }

func (r revisionResolver) snippetBook(ctx context.Context, revision *model.Revision, locale *model.Locale) (snippet.Set, error) {
	snapshot, err := r.PublishingService.Snapshot(ctx, revision)
	if err != nil {
		return snippet.Set{}, err
	}
	return snippet.Of(snapshot, translatorOf(ctx, revision, snapshot, locale)), nil
}

func (r revisionResolver) Snippets(ctx context.Context, revision *model.Revision, locale *model.Locale) ([]*snippet.Snippet, error) {
	book, err := r.snippetBook(ctx, revision, locale)
	return bind.Map(book.All(), func(s snippet.Snippet) *snippet.Snippet { return &s }), err
}

func (r revisionResolver) Snippet(
	ctx context.Context, revision *model.Revision, key string, locale *model.Locale,
) (*snippet.Snippet, error) {
	book, err := r.snippetBook(ctx, revision, locale)
	if found, known := book.Get(key); known && err == nil {
		return &found, nil
	}
	return nil, err
}

func (snippetResolver) Render(_ context.Context, s *snippet.Snippet, given []*api.TokenValueInput) (*richtext.Text, error) {
	values := richtext.Values{}
	for _, entry := range given {
		values[entry.Token] = richtext.Literal(entry.Value)
	}
	return new(s.Fill(values)), nil
}
