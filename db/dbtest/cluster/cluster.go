// Package cluster runs a throwaway PostgreSQL server, which goes away with the
// process that started it.
package cluster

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

// script runs a server until its standard input closes. That happens however
// the parent ends, so no server or folder is left behind. Each line of input
// is a shutdown mode with which to restart.
const script = `
bin=$1 options=$2
dir=$(mktemp -d /tmp/lorekeep-pg.XXXXXX) || exit
control() { "$bin/pg_ctl" -w -D "$dir/data" "$@" >/dev/null 2>&1 </dev/null; }
start() { control start -l "$dir/log" -o "-k $dir -c listen_addresses= -c max_connections=300 $options"; }
answer() { if [ $? = 0 ]; then echo "$dir"; else echo "failed: $(tail -n 3 "$dir/log" | tr '\n' ' ')"; exit; fi; }
trap 'control stop -m immediate; rm -rf "$dir"' EXIT
trap '' INT PIPE
"$bin/initdb" --no-sync --auth=trust --username=postgres --encoding=UTF8 --no-locale "$dir/data" >"$dir/log" 2>&1 && start
answer
while read -r mode; do
	control stop -m "$mode" && start
	answer
done
`

// Cluster is a running server that listens on a Unix socket only.
type Cluster struct {
	folder   string
	script   *exec.Cmd
	commands io.WriteCloser
	answers  *bufio.Reader
}

// Start starts a server with the given settings, such as "fsync=off". Keep the
// result reachable: the server stops once it is collected.
func Start(settings ...string) (*Cluster, error) {
	bin, err := Binaries()
	if err != nil {
		return nil, err
	}
	var options string
	for _, setting := range settings {
		options += " -c " + setting
	}
	arguments := []string{"sh", "-c", script, "sh", bin, options}
	if os.Geteuid() == 0 {
		// PostgreSQL refuses to run as root.
		arguments = append([]string{"setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"}, arguments...)
	}
	c := &Cluster{script: exec.Command(arguments[0], arguments[1:]...)}
	c.script.Dir = "/"
	c.commands, err = c.script.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := c.script.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.answers = bufio.NewReader(output)
	if err := c.script.Start(); err != nil {
		return nil, err
	}
	c.folder, err = c.answer()
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Cluster) answer() (folder string, err error) {
	line, _ := c.answers.ReadString('\n')
	if !strings.HasPrefix(line, "/") {
		return "", fmt.Errorf("a throwaway PostgreSQL did not start: %s", line)
	}
	return strings.TrimSpace(line), nil
}

// URL names the database "postgres" as its superuser.
func (c *Cluster) URL() string {
	return "postgres://postgres@/postgres?host=" + url.QueryEscape(c.folder)
}

// Socket is the path on which the server listens.
func (c *Cluster) Socket() string { return filepath.Join(c.folder, ".s.PGSQL.5432") }

// Restart shuts the server down cleanly, and returns once it is up again.
func (c *Cluster) Restart() error { return c.restart("fast") }

// Crash stops the server without a checkpoint, and returns once it has recovered.
func (c *Cluster) Crash() error { return c.restart("immediate") }

func (c *Cluster) restart(mode string) error {
	if _, err := fmt.Fprintln(c.commands, mode); err != nil {
		return err
	}
	_, err := c.answer()
	return err
}

// Close stops the server and removes its files.
func (c *Cluster) Close() error { return errors.Join(c.commands.Close(), c.script.Wait()) }

// Binaries returns the folder of an installed PostgreSQL server's programs.
func Binaries() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
		if err == nil {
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
