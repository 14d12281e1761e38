package publishing

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/edge/cli/root"
	"github.com/lorekeep/lorekeep/internal/testkit"
)

// watchedOutput is what a running command has printed and a test has not yet awaited.
type watchedOutput struct {
	mu      sync.Mutex
	unread  string
	written chan struct{}
}

func (o *watchedOutput) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.unread += string(text)
	select {
	case o.written <- struct{}{}:
	default:
	}
	return len(text), nil
}

// await skips to the next match of a pattern, and returns it.
func (o *watchedOutput) await(t *testing.T, pattern string) string {
	t.Helper()
	for deadline := time.After(testkit.Patience); ; {
		o.mu.Lock()
		seen := o.unread
		match := regexp.MustCompile(pattern).FindString(seen)
		_, o.unread, _ = strings.Cut(seen, match)
		o.mu.Unlock()
		if match != "" {
			return match
		}
		select {
		case <-o.written:
		case <-deadline:
			t.Fatalf("%q was not printed after:\n%s", pattern, seen)
		}
	}
}

// startCommand runs a command until the test ends, and requires that it then exits cleanly.
func startCommand(t *testing.T, args ...string) *watchedOutput {
	ctx, interrupt := context.WithCancel(t.Context())
	output, status := &watchedOutput{written: make(chan struct{}, 1)}, make(chan int, 1)
	go func() {
		status <- root.Run(ctx, root.Process{Args: args, Stdout: output, Stderr: output,
			LookupEnv: func(string) (string, bool) { return "", false }})
	}()
	t.Cleanup(func() {
		interrupt()
		require.Zero(t, <-status, output.unread)
	})
	return output
}

// awaitPublicationOf waits until a watcher has published the folder as it now is.
func awaitPublicationOf(t *testing.T, output *watchedOutput, dir string) string {
	t.Helper()
	return output.await(t, succeededJSON(t, testkit.Run(t, "compile", dir, "--json")).Text("/revision"))
}

func TestPublishWatchFollowsEveryKindOfSave(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, db.Config{DataDir: t.TempDir(), Connections: db.DefaultConnections})
	dir := packageOnDisk(t, `{"tools": {"awl": {}}}`)
	output := startCommand(t, "publish", dir, "--watch", "--url", s.URL, "--key", testkit.AdminKey)
	published := func() string {
		t.Helper()
		hash := awaitPublicationOf(t, output, dir)
		require.Equal(t, hash, releasedOnLive(s))
		return hash
	}
	published()

	var good string
	for _, key := range []string{"saw", "adze"} {
		writePackageFile(t, dir, "tools.json.tmp", `{"`+key+`": {}}`)
		require.NoError(t, os.Rename(filepath.Join(dir, "tools.json.tmp"), filepath.Join(dir, "tools.json")))
		good = published()
	}

	writePackageFile(t, dir, "tools.json", `{"awl": }`)
	output.await(t, `(?s)tools.json:1:9: error JSON_INVALID.*The release stays as it was`)
	require.Equal(t, good, releasedOnLive(s))

	writePackageFile(t, dir, "new/deep/tools.json", `{"file": {}}`)
	writePackageFile(t, dir, "package.json", `{"packageId": "base", "version": "1",
		"content": [{"kind": "tools", "sourcePath": "new/deep/tools.json", "artifactPath": "tools/a.json"}]}`)
	published()
	writePackageFile(t, dir, "new/deep/tools.json", `{"rasp": {}}`)
	published()

	require.NoError(t, os.RemoveAll(dir))
	output.await(t, "PACKAGE_ROOT_MISSING")
	require.NoError(t, os.CopyFS(dir, testkit.Package(t, `{"tools": {"plane": {}}}`)))
	published()
}

func TestServeWatchStartsOnBrokenContent(t *testing.T) {
	t.Parallel()
	dir := packageOnDisk(t, `{"tools": {"awl": 1}}`)
	dataDir := filepath.Join(dir, "data")
	output := startCommand(t, "serve", "--listen", "127.0.0.1:0", "--data-dir", dataDir, "--watch", dir, "--channel", "dev")
	output.await(t, "DEFINITION_INVALID")
	url := output.await(t, `http://127\.0\.0\.1:\d+`)

	writePackageFile(t, dir, "tools.json", `{"awl": {}}`)
	hash := awaitPublicationOf(t, output, dir)
	history := succeededJSON(t, testkit.Run(t, "releases", "--url", url, "--data-dir", dataDir, "--json"))
	require.Equal(t, []string{hash}, history.Texts("/releases", "/revision/hash"))
	history.Is("/releases/0/channel", `"dev"`)
}
