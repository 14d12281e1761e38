package shops

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
)

// completionTimeout keeps a server that does not answer from hanging the shell.
const completionTimeout = 3 * time.Second

// completer lists the words that may stand in one place of a command line, after some arguments.
type completer func(ctx context.Context, w *remoteWorld, args []string) ([]string, error)

// completers are found by the word that stands for an argument in a command's usage, or by a flag's name.
var completers = map[string]completer{
	"SHOP": shopKeys, "shop": shopKeys,
	"ITEM": func(ctx context.Context, w *remoteWorld, args []string) ([]string, error) {
		return productKeys(ctx, w, args[0])
	},
	"item": func(ctx context.Context, w *remoteWorld, _ []string) ([]string, error) {
		if flag := w.cmd.Flag("shop"); flag != nil && flag.Value.String() != "" {
			return productKeys(ctx, w, flag.Value.String())
		}
		shops, err := shopKeys(ctx, w, nil)
		var all []string
		for i := 0; i < len(shops) && err == nil; i++ {
			var keys []string
			keys, err = productKeys(ctx, w, shops[i])
			all = append(all, keys...)
		}
		return slices.Compact(slices.Sorted(slices.Values(all))), err
	},
}

func shopKeys(ctx context.Context, w *remoteWorld, _ []string) ([]string, error) {
	shops, err := client.AllNodes(func(after *string) (client.Page[generated.Shop], error) {
		data, err := generated.Shops(ctx, w.server, w.setting, w.channel, nil, after)
		return &data.Setting.Shops, err
	})
	return bind.Map(shops, func(shop generated.Shop) string { return shop.Key }), err
}

func productKeys(ctx context.Context, w *remoteWorld, shop string) ([]string, error) {
	products, err := client.AllNodes(func(after *string) (client.Page[generated.Product], error) {
		data, err := generated.Products(ctx, w.server, w.setting, w.channel, shop, nil, nil, after)
		return &data.Setting.Shop.Items, err
	})
	return bind.Map(products, func(product generated.Product) string { return product.Key }), err
}

// addCompletion has the shell complete a command's shops and items from the server, and the choices that its usage lists.
func addCompletion(cmd *cobra.Command, find func(context.Context) (*remoteWorld, error)) {
	fromServer := func(complete completer) cobra.CompletionFunc {
		return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
			defer cancel()
			var words []string
			w, err := find(ctx)
			if err == nil {
				words, err = complete(ctx, w, args)
			}
			if err != nil {
				cobra.CompDebugln(err.Error(), false)
			}
			return startingWith(words, typed), cobra.ShellCompDirectiveNoFileComp
		}
	}
	cmd.ValidArgsFunction = func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		switch usage := strings.Fields(cmd.Use)[1:]; {
		case len(args) >= len(usage):
		case completers[usage[len(args)]] != nil:
			return fromServer(completers[usage[len(args)]])(cmd, args, typed)
		case strings.Contains(usage[len(args)], "|"):
			return startingWith(strings.Split(usage[len(args)], "|"), typed), cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	for _, flag := range []string{"shop", "item"} {
		// This fails only for a command without the flag.
		_ = cmd.RegisterFlagCompletionFunc(flag, fromServer(completers[flag]))
	}
}

func startingWith(words []string, typed string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, typed) })
}
