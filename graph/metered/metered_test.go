package metered

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
)

func TestNoFieldBeginsOnceTheClientHasLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, leave := context.WithCancel(t.Context())
		counter := budget.NewCounter(budget.Limits{Bytes: 1e9, Fields: 1e9, Work: 1e9}, nil)
		defer counter.StopWith(ctx)()
		ctx, _ = request.Begin(ctx, "", counter)
		quote := graphql.CollectedField{Field: &ast.Field{Name: "quote"}}
		ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Object: "ShopItem", Field: quote, IsMethod: true})

		const aliases = 100
		begun, finish := make(chan bool, aliases), make(chan bool)
		for range aliases {
			go func() {
				_, _ = compute(ctx, func(context.Context) (any, error) {
					begun <- true
					return <-finish, nil
				})
			}()
		}
		synctest.Wait()
		require.Len(t, begun, 4)
		leave()
		synctest.Wait()
		close(finish)
		synctest.Wait()
		require.Len(t, begun, 4)
		require.ErrorIs(t, counter.Err(), context.Canceled)
	})
}
