// Package load posts requests over connections that stay open, and times the
// answers. It shares its cores with the server, so it does as little as it can.
package load

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

// answerTimeout ends a round in which the server has stopped answering.
const answerTimeout = time.Minute

// Exchange is one request, and the test of its answer.
type Exchange struct {
	// Credential is a key or token, or empty.
	Credential string
	Body       []byte
	// Check must not keep the answer.
	Check func(answer []byte) error
}

// Plan is a round. Each connection sends its next request once the last is answered.
type Plan struct {
	// URLs share the connections equally.
	URLs        []string
	Connections int
	Length      time.Duration
	// Limit, if set, ends a connection early after that many requests.
	Limit int
	// Next is called by all connections at once, each with its own number from 0.
	Next func(connection int) Exchange
}

// Result is what a round measured.
type Result struct {
	Requests  int
	PerSecond float64
	P50, P99  time.Duration
}

// Run runs a round. One failed request or wrong answer fails it.
func Run(ctx context.Context, plan Plan) (Result, error) {
	connections := make([]*connection, plan.Connections)
	for i := range connections {
		target, err := url.Parse(plan.URLs[i%len(plan.URLs)])
		if err != nil {
			return Result{}, err
		}
		socket, err := new(net.Dialer).DialContext(ctx, "tcp", target.Host)
		if err != nil {
			return Result{}, err
		}
		defer socket.Close()
		connections[i] = &connection{number: i, target: target, socket: socket, reader: bufio.NewReaderSize(socket, 64<<10)}
	}
	group, ctx := errgroup.WithContext(ctx)
	start := time.Now()
	for _, c := range connections {
		group.Go(func() error { return c.run(ctx, plan, start.Add(plan.Length)) })
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	return summarize(connections, time.Since(start)), nil
}

func summarize(connections []*connection, elapsed time.Duration) Result {
	var times []time.Duration
	for _, c := range connections {
		times = append(times, c.times...)
	}
	slices.Sort(times)
	return Result{len(times), float64(len(times)) / elapsed.Seconds(), times[len(times)/2], times[len(times)*99/100]}
}

type connection struct {
	number  int
	target  *url.URL
	socket  net.Conn
	reader  *bufio.Reader
	request []byte
	answer  bytes.Buffer
	times   []time.Duration
}

// run makes at least one request.
func (c *connection) run(ctx context.Context, plan Plan, end time.Time) error {
	if err := c.socket.SetDeadline(end.Add(answerTimeout)); err != nil {
		return err
	}
	for ctx.Err() == nil {
		exchange := plan.Next(c.number)
		sent := time.Now()
		if err := c.post(exchange); err != nil {
			return err
		}
		answered := time.Now()
		if err := exchange.Check(c.answer.Bytes()); err != nil {
			return err
		}
		c.times = append(c.times, answered.Sub(sent))
		if answered.After(end) || len(c.times) == plan.Limit {
			return nil
		}
	}
	return ctx.Err()
}

func (c *connection) post(exchange Exchange) error {
	r := c.request[:0]
	r = append(r, "POST "+c.target.Path+" HTTP/1.1\r\nHost: "+c.target.Host+"\r\nContent-Type: application/json\r\n"...)
	if exchange.Credential != "" {
		r = append(append(append(r, "Authorization: Bearer "...), exchange.Credential...), "\r\n"...)
	}
	r = strconv.AppendInt(append(r, "Content-Length: "...), int64(len(exchange.Body)), 10)
	c.request = append(append(r, "\r\n\r\n"...), exchange.Body...)
	if _, err := c.socket.Write(c.request); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	c.answer.Reset()
	if _, err := c.answer.ReadFrom(response.Body); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d: %.500s", response.StatusCode, &c.answer)
	}
	return nil
}
