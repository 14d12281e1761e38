package cli

import (
	"cmp"
	"net"
	"net/url"

	"github.com/lorekeep/lorekeep/internal/edge/app"
)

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
	return err == nil && (host == "localhost" || net.ParseIP(host).IsLoopback())
}
