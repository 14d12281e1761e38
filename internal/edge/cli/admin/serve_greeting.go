package admin

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/url"

	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
)

func greet(out io.Writer, url string, config app.Config) {
	fmt.Fprintf(out, "Lorekeep is listening on %s\n\n", url)
	fmt.Fprintf(out, "  Dashboard  %s\n", dashboardLink(url, config))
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

// dashboardLink signs in by itself for a demo that only this machine can reach.
// The key is in the fragment, which a browser sends to no server.
func dashboardLink(address string, config app.Config) string {
	if !config.Demo || !isLoopbackListen(config.Listen) {
		return address + "/"
	}
	// Without a readable key, the link leads to the sign-in form.
	saved, _ := app.ReadAdminKey(config.Database.DataDir)
	key := cmp.Or(config.AdminKey, saved)
	if key == "" {
		return address + "/"
	}
	return address + "/#key=" + url.QueryEscape(key)
}

func isLoopbackListen(listen string) bool {
	host, _, err := net.SplitHostPort(listen)
	return err == nil && client.IsLoopback(host)
}
