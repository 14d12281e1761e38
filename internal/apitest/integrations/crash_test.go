package integrations

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/db/dbtest"
	"github.com/lorekeep/lorekeep/internal/edge/app"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/testkit"
	"github.com/lorekeep/lorekeep/model"
)

// The steps of an external debit at which the server's process is killed.
const (
	askingBalance = "asking for the balance"
	reserved      = "reserved, before the game has the debit"
	debited       = "debited, before the answer arrives"
	settling      = "settling, before the commit"
	settled       = "settled, before the player is told"
)

const doomedVariable = "DOOMED_SERVER"

type doomed struct {
	DatabaseURL, DataDir, Step string
}

// TestMain lets the test binary serve as a process that can be killed.
func TestMain(m *testing.M) {
	var plan doomed
	if json.Unmarshal([]byte(os.Getenv(doomedVariable)), &plan) != nil {
		os.Exit(m.Run())
	}
	config := app.DefaultConfig()
	config.Listen, config.Database.URL, config.Database.DataDir = "127.0.0.1:0", plan.DatabaseURL, plan.DataDir
	allowLoopback(&config)
	server, err := app.Start(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	server.Trading.OnTrades(func(_ context.Context, tx *db.Session, _ *content.Snapshot, _ []*model.Trade) error {
		if plan.Step == settling {
			os.Exit(1)
		}
		tx.AfterCommit(func() { os.Exit(1) })
		return nil
	})
	fmt.Println(server.URL)
	// Standard input closes if the test dies first.
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// startDoomed runs a server in a process of its own, and returns its URL and a way to kill it.
func startDoomed(t *testing.T, plan doomed) (url string, kill func()) {
	encoded, err := json.Marshal(plan)
	require.NoError(t, err)
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env, process.Stderr = append(os.Environ(), doomedVariable+"="+string(encoded)), t.Output()
	_, err = process.StdinPipe()
	require.NoError(t, err)
	stdout, err := process.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	kill = sync.OnceFunc(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	t.Cleanup(kill)
	url, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(url), kill
}

// purse is a game with one player. It applies each key once.
type purse struct {
	mu      sync.Mutex
	balance model.Money
	seen    map[string]bool
	reach   func(step string)
}

func (p *purse) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var asked struct{ Type, Amount, IdempotencyKey string }
	_ = json.NewDecoder(r.Body).Decode(&asked)
	if asked.Type == "balance" {
		p.reach(askingBalance)
		_, _ = io.WriteString(w, balance(p.balance.String()))
		return
	}
	p.reach(reserved)
	if amount, _ := model.ParseMoney(asked.Amount); !p.seen[asked.IdempotencyKey] {
		p.seen[asked.IdempotencyKey], p.balance = true, p.balance-amount
	}
	p.reach(debited)
	_, _ = io.WriteString(w, applied)
}

// read returns the balance, and from now on calls reach at each step.
func (p *purse) read(reach func(step string)) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reach = reach
	return p.balance.String()
}

func TestACrashAtEachStepOfAnExternalDebit(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ step, money, shop string }{
		{askingBalance, "100.00", untouched},
		{reserved, "100.00", twoReserved},
		{debited, "78.00", twoReserved},
		{settling, "78.00", twoReserved},
		{settled, "78.00", twoBought},
	} {
		t.Run(c.step, func(t *testing.T) {
			dbtest.Each(t, func(t *testing.T, database db.Config) {
				s := testkit.Start(t, database, allowLoopback)
				s.Publish(gameShop)
				game := &purse{balance: 100_00, seen: map[string]bool{}}
				endpoint := httptest.NewServer(game)
				defer endpoint.Close()
				setEndpoint(s, endpoint.URL)
				s.Stop()

				began := model.SystemClock()
				url, kill := startDoomed(t, doomed{database.URL, database.DataDir, c.step})
				game.read(func(step string) {
					if step == c.step {
						kill()
						panic(http.ErrAbortHandler)
					}
				})
				require.Error(t, buyUnanswered(t, url))
				kill()

				// A clock that is just behind the dead server's keeps the new one from retrying by itself. One far behind would not.
				s.Clock.Set(began)
				s.Restart()
				require.Equal(t, c.money, game.read(func(string) {}))
				require.Equal(t, c.shop, standing(s))
				requireBalanced(t, s)

				for range 2 {
					require.Equal(t, "22.00", buy(s, "ada", twoRopes).Text("/trade/total"))
					require.Equal(t, "78.00", game.read(func(string) {}))
					require.Equal(t, twoBought, standing(s))
				}
				requireBalanced(t, s)
			})
		})
	}
}

func buyUnanswered(t *testing.T, url string) error {
	body, err := json.Marshal(testkit.Vars{"query": buyMutation, "variables": order("ada", twoRopes)})
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/graphql", bytes.NewReader(body))
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + testkit.AdminKey}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
