package admin

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/internal/edge/app"
)

func TestOnlyADemoOnLoopbackPrintsItsKey(t *testing.T) {
	link := func(listen string, demo bool) string {
		config := app.Config{Listen: listen, Demo: demo, AdminKey: "a+b"}
		config.Database.DataDir = t.TempDir()
		return dashboardLink("http://here", config)
	}
	for _, listen := range []string{"127.0.0.1:4400", "[::1]:4400", "localhost:0"} {
		require.Equal(t, "http://here/#key=a%2Bb", link(listen, true), listen)
		require.Equal(t, "http://here/", link(listen, false), listen)
	}
	for _, listen := range []string{":4400", "0.0.0.0:4400", "[::]:4400", "192.0.2.1:4400", "example.com:4400"} {
		require.Equal(t, "http://here/", link(listen, true), listen)
	}
}

func TestADemoThatOthersCanReachPrintsNoPlayerToken(t *testing.T) {
	config := app.Config{Listen: "0.0.0.0:4400", Demo: true, AdminKey: "a+b"}
	require.Equal(t, "http://here/example/", demoPageLink(t.Context(), &app.App{URL: "http://here"}, config))
}
