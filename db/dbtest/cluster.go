package dbtest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// clusterScript runs a server until its standard input closes. That happens
// however the test process ends, so no server or folder is left behind.
const clusterScript = `
bin=$1
dir=$(mktemp -d /tmp/lorekeep-pg.XXXXXX) || exit
trap '"$bin/pg_ctl" stop -D "$dir/data" -m immediate >/dev/null 2>&1; rm -rf "$dir"' EXIT
trap '' INT
"$bin/initdb" --no-sync --auth=trust --username=postgres --encoding=UTF8 --no-locale "$dir/data" >"$dir/log" 2>&1 &&
"$bin/pg_ctl" start -w -D "$dir/data" -l "$dir/log" -o "-k $dir -c listen_addresses= -c fsync=off -c max_connections=300" >/dev/null </dev/null ||
	{ echo "failed: $(tail -n 3 "$dir/log" | tr '\n' ' ')"; exit; }
echo "$dir"
read -r _
`

// lifeline is the script's standard input, kept from the garbage collector.
var lifeline io.WriteCloser

// startCluster starts a throwaway server on a Unix socket, and returns its URL.
func startCluster() (string, error) {
	bin, err := Binaries()
	if err != nil {
		return "", err
	}
	arguments := []string{"sh", "-c", clusterScript, "sh", bin}
	if os.Geteuid() == 0 {
		// PostgreSQL refuses to run as root.
		arguments = append([]string{"setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"}, arguments...)
	}
	script := exec.Command(arguments[0], arguments[1:]...)
	script.Dir = "/"
	if lifeline, err = script.StdinPipe(); err != nil {
		return "", err
	}
	output, err := script.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := script.Start(); err != nil {
		return "", errors.Join(err, lifeline.Close())
	}
	line, _ := bufio.NewReader(output).ReadString('\n')
	if !strings.HasPrefix(line, "/") {
		return "", fmt.Errorf("a throwaway cluster did not start: %s", line)
	}
	return "postgres://postgres@/postgres?host=" + url.QueryEscape(strings.TrimSpace(line)), nil
}

// Binaries returns the folder of an installed PostgreSQL server's programs.
func Binaries() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		if initdb, err = filepath.EvalSymlinks(initdb); err == nil {
			return filepath.Dir(initdb), nil
		}
	}
	// Debian keeps them off the PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		return "", errors.New("initdb is not installed")
	}
	return filepath.Dir(found[len(found)-1]), nil
}
