package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/tools/internal/rig"
)

const (
	// sendInterval is a sender's pause between two requests.
	sendInterval = 100 * time.Millisecond
	// patience is how long a client that leaves waits for its answer.
	patience = 30 * time.Millisecond
	// subscribers is how many subscriptions one address may have by default.
	subscribers = 50
)

// sender sends one kind of costly request again and again, from a loopback address of its own.
type sender struct {
	name   string
	client client
	// send makes request number n, and returns what became of it.
	send func(ctx context.Context, c client, n int) (outcome string, err error)
	// least is how many requests it sends, however slow the machine is.
	least    int
	outcomes map[string]int
}

func (s *sender) String() string { return fmt.Sprintf("%-16s %v", s.name, s.outcomes) }

func (s *sender) sendUntil(ctx context.Context, end time.Time) error {
	for n := 0; n < s.least || time.Now().Before(end); n++ {
		outcome, err := s.send(ctx, s.client, n)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		s.outcomes[outcome]++
		time.Sleep(sendInterval)
	}
	return nil
}

func aliases(count int, field string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "a%d: %s ", i, field)
	}
	return text.String()
}

// inSetting makes a query. The number keeps the response cache from answering it.
func inSetting(setting string, n int, selection string) string {
	return fmt.Sprintf(`{ n%d: setting(key: %q) { %s } }`, n, setting, selection)
}

func sendersTo(server *rig.Server) (senders []*sender) {
	add := func(name string, least int, send func(ctx context.Context, c client, n int) (string, error)) {
		c := newClient(server, byte(2+len(senders)))
		senders = append(senders, &sender{name: name, client: c, send: send, least: least, outcomes: map[string]int{}})
	}
	quotes := `shop(key: "store") { items(first: 500) { nodes { ` + aliases(20, "quote(side: BUY, measure: MAX) { total }") + `} } }`
	add("old revisions", 1, func(ctx context.Context, c client, n int) (string, error) {
		return c.ask(ctx, inSetting("book", n, `revisions(first: 100) { nodes { kinds { key } } }`))
	})
	add("searches", len(languages), func(ctx context.Context, c client, n int) (string, error) {
		search := fmt.Sprintf(`revision { definitions(search: "e %d", locale: %q) { totalCount } }`, n, languages[n%len(languages)])
		return c.ask(ctx, inSetting("book", n, search))
	})
	add("quotes", 1, func(ctx context.Context, c client, n int) (string, error) {
		return c.ask(ctx, inSetting("market", n, quotes))
	})
	add("quotes, leaving", 1, func(ctx context.Context, c client, n int) (string, error) {
		return c.askAndLeave(ctx, inSetting("market", n, quotes))
	})
	add("smallest step", 1, func(ctx context.Context, c client, n int) (string, error) {
		return c.ask(ctx, inSetting("market", n,
			`shop(key: "fine") { items(first: 200) { nodes { state { listBuyPrice } quote(side: BUY, quantity: 9999) { total } } } }`))
	})
	add("subscribers", 1, func(ctx context.Context, c client, n int) (string, error) {
		if n >= subscribers {
			return "idle", nil
		}
		return c.subscribe(ctx, `subscription { stockChanged(setting: "market", shop: "store") { itemKey stock listBuyPrice } }`)
	})
	for range 4 {
		add("unread answers", 1, func(ctx context.Context, c client, n int) (string, error) {
			return c.askAndNeverRead(ctx, inSetting("market", n, `revision { definition(kind: "notes", key: "long") { `+aliases(7, "name")+`} }`))
		})
	}
	add("publications", 1, func(ctx context.Context, _ client, n int) (string, error) {
		// An author has a key, and so no rate. This one publishes every five seconds.
		if n%int(5*time.Second/sendInterval) != 0 {
			return "idle", nil
		}
		return answered, fair(n).publish(ctx, server, "fair", "live")
	})
	return senders
}

// client is an anonymous caller at one address.
type client struct {
	http *http.Client
	url  string
}

func newClient(server *rig.Server, lastByte byte) client {
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, lastByte)}}
	return client{&http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, DisableCompression: true}}, server.URL + "/graphql"}
}

// post returns once the answer's header has come. The answer is closed when ctx ends, if not before.
func (c client) post(ctx context.Context, query, accept string) (status int, answer io.ReadCloser, err error) {
	body, _ := json.Marshal(rig.Vars{"query": query}) // A string always marshals.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {accept}}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	return response.StatusCode, response.Body, nil
}

const answered = "answered"

var flagName = regexp.MustCompile(`--[a-z-]+`)

// outcomeOf reads an answer, and returns the flag that refused it, if any. An error that names no flag fails the run.
func outcomeOf(answer io.ReadCloser) (string, error) {
	defer answer.Close()
	var response struct{ Errors []*rig.Error }
	if err := json.NewDecoder(answer).Decode(&response); err != nil || len(response.Errors) == 0 {
		return answered, err
	}
	if flag := flagName.FindString(response.Errors[0].Message); flag != "" {
		return flag, nil
	}
	return "", response.Errors[0]
}

func (c client) ask(ctx context.Context, query string) (string, error) {
	_, answer, err := c.post(ctx, query, "application/json")
	if err != nil {
		return "", err
	}
	return outcomeOf(answer)
}

func (c client) askAndLeave(ctx context.Context, query string) (string, error) {
	ctx, leave := context.WithTimeout(ctx, patience)
	defer leave()
	outcome, err := c.ask(ctx, query)
	if ctx.Err() != nil {
		return "left", nil
	}
	return outcome, err
}

func (c client) askAndNeverRead(ctx context.Context, query string) (string, error) {
	status, answer, err := c.post(ctx, query, "application/json")
	if err != nil || status == http.StatusOK {
		return "unread", err
	}
	return outcomeOf(answer)
}

func (c client) subscribe(ctx context.Context, query string) (string, error) {
	status, answer, err := c.post(ctx, query, "text/event-stream")
	if err != nil {
		return "", err
	}
	if status != http.StatusOK {
		return outcomeOf(answer)
	}
	go func() { _, _ = io.Copy(io.Discard, answer) }()
	return "subscribed", nil
}
