// Package delay puts a server at a distance: it relays connections on loopback, and adds a fixed time to each round trip.
package delay

import (
	"bytes"
	"io"
	"log"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// maxHeld is how many reads of one connection may be held back before the client has to wait.
const maxHeld = 1024

// Proxy holds back what a client sends until the delay has passed since it arrived, so bytes that are sent without waiting for an
// answer are delayed once. Answers pass at once: neither side can tell that from half the delay in each direction.
type Proxy struct {
	listener net.Listener
	socket   string
	delay    atomic.Int64
	relays   sync.WaitGroup
}

// Start starts a proxy to a Unix socket, with no delay yet.
func Start(socket string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &Proxy{listener: listener, socket: socket}
	p.relays.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			p.relays.Go(func() {
				if err := p.relay(client); err != nil {
					log.Println("the delaying proxy dropped a connection:", err)
				}
			})
		}
	})
	return p, nil
}

// Address is the host and port that clients connect to.
func (p *Proxy) Address() string { return p.listener.Addr().String() }

// SetDelay applies to all that is sent from now on.
func (p *Proxy) SetDelay(delay time.Duration) { p.delay.Store(int64(delay)) }

// Close waits for the connections, which their clients must end.
func (p *Proxy) Close() error {
	defer p.relays.Wait()
	return p.listener.Close()
}

type heldBytes struct {
	data []byte
	due  time.Time
}

// relay returns once either side has closed its connection.
func (p *Proxy) relay(client net.Conn) error {
	defer client.Close()
	server, err := net.Dial("unix", p.socket)
	if err != nil {
		return err
	}
	defer server.Close()
	timer, err := newTimer()
	if err != nil {
		return err
	}
	defer timer.close()
	held, ended := make(chan heldBytes, maxHeld), make(chan struct{})
	defer close(ended)
	p.relays.Go(func() { p.hold(client, held, ended) })
	p.relays.Go(func() {
		defer client.Close()
		_, _ = io.Copy(client, server) // An error means that one side has closed.
	})
	for next := range held {
		if err := timer.sleepUntil(next.due); err != nil {
			return err
		}
		if _, err := server.Write(next.data); err != nil {
			break
		}
	}
	return nil
}

// hold reads without pause, so that the time at which bytes are due does not depend on the bytes before them.
func (p *Proxy) hold(client net.Conn, held chan<- heldBytes, ended <-chan struct{}) {
	defer close(held)
	buffer := make([]byte, 64<<10)
	for n, err := client.Read(buffer); err == nil; n, err = client.Read(buffer) {
		select {
		case held <- heldBytes{bytes.Clone(buffer[:n]), time.Now().Add(time.Duration(p.delay.Load()))}:
		case <-ended:
			return
		}
	}
}
