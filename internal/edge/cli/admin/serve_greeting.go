package admin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
)

func greet(ctx context.Context, out io.Writer, running *app.App, config app.Config) {
	url := running.URL
	fmt.Fprintf(out, "Lorekeep is listening on %s\n\n", url)
	fmt.Fprintf(out, "  Dashboard  %s\n", dashboardLink(url, config))
	if config.Demo {
		fmt.Fprintf(out, "  Example    %s\n", demoPageLink(ctx, running, config))
	}
	fmt.Fprintf(out, "  GraphQL    %s/graphql\n", url)
	keyPath := app.AdminKeyPath(config.Database.DataDir)
	switch saved, _ := app.ReadAdminKey(config.Database.DataDir); {
	case config.AdminKey != "":
		fmt.Fprintln(out, "  Admin key  given by --admin-key")
	case saved != "":
		fmt.Fprintf(out, "  Admin key  %s\n", keyPath)
	default:
		fmt.Fprintln(out, "  Admin key  made when this database was first used")
	}
	if !config.Access.Private {
		fmt.Fprintf(out, "\nTry it:\n\n  curl %s/graphql -H 'Content-Type: application/json' -d '%s'\n\n", url,
			`{"query":"{ settings { nodes { key displayName revision { hash kinds { key definitionCount } } } } }"}`)
	}
}

// dashboardLink signs in by itself if it may. The key is in the fragment, which a browser sends to no server.
func dashboardLink(address string, config app.Config) string {
	key := keyForLinks(config)
	if key == "" {
		return address + "/"
	}
	return address + "/#key=" + url.QueryEscape(key)
}

// demoPageLink holds a token of the demo's player if it may. Without one, the page asks for a token.
func demoPageLink(ctx context.Context, running *app.App, config app.Config) string {
	link := running.URL + app.DemoPagePath + "/"
	key := keyForLinks(config)
	if key == "" {
		return link
	}
	token, err := running.DemoToken(ctx, key)
	if err != nil {
		config.Log.Warn("the example's link has no player token", "error", err)
		return link
	}
	return link + "#token=" + token
}

// keyForLinks returns the admin key of a demo that only this machine can reach.
// It is empty for any other server, and if the key cannot be read.
func keyForLinks(config app.Config) string {
	if !config.Demo || !isLoopbackListen(config.Listen) {
		return ""
	}
	saved, _ := app.ReadAdminKey(config.Database.DataDir)
	return cmp.Or(config.AdminKey, saved)
}

func isLoopbackListen(listen string) bool {
	host, _, err := net.SplitHostPort(listen)
	return err == nil && client.IsLoopback(host)
}
