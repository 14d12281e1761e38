package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
)

// moment is when a connection is cut. Either way the server cannot tell whether it has committed.
type moment int32

const (
	never moment = iota
	// beforeCommit swallows the COMMIT, so the transaction rolls back.
	beforeCommit
	// afterCommit swallows its acknowledgement, so the transaction stands.
	afterCommit
)

// proxy stands between the servers and PostgreSQL.
type proxy struct {
	listener net.Listener
	// network and target are where PostgreSQL listens.
	network, target string
	tally           *tally
	next            atomic.Int32
	relays          sync.WaitGroup
}

func startProxy(network, target string, tally *tally) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{listener: listener, network: network, target: target, tally: tally}
	p.relays.Go(func() {
		for server, err := listener.Accept(); err == nil; server, err = listener.Accept() {
			p.relays.Go(func() { p.relay(server) })
		}
	})
	return p, nil
}

func (p *proxy) address() string { return p.listener.Addr().String() }

// close waits for the connections, which end with the servers.
func (p *proxy) close() error {
	defer p.relays.Wait()
	return p.listener.Close()
}

// arm cuts the next transaction that has inserted a row. hasCut says when that is done.
func (p *proxy) arm(at moment) { p.next.Store(int32(at)) }
func (p *proxy) hasCut() bool  { return moment(p.next.Load()) == never }

func (p *proxy) fire(at moment) bool { return p.next.CompareAndSwap(int32(at), int32(never)) }

// relay looks for the protocol's strings within one read. If one is split
// across two, the next transaction is cut instead.
func (p *proxy) relay(server net.Conn) {
	defer server.Close()
	database, err := net.Dial(p.network, p.target)
	if err != nil {
		return
	}
	var inserted atomic.Bool
	p.relays.Go(func() {
		forward(database, server, func(sent []byte) bool {
			return inserted.Load() && bytes.Contains(sent, bindCommit) && p.fire(beforeCommit)
		})
	})
	forward(server, database, func(received []byte) bool {
		if bytes.Contains(received, []byte("INSERT 0 ")) {
			inserted.Store(true)
		}
		if inserted.Load() && bytes.Contains(received, []byte("connection to the remote node ")) {
			p.tally.add(missedWorker)
		}
		if inserted.Load() && bytes.Contains(received, []byte("failed to commit transaction on ")) {
			p.tally.add(killedMidCommit)
		}
		if bytes.Contains(received, []byte("ROLLBACK\x00")) {
			inserted.Store(false)
		}
		return bytes.Contains(received, []byte("COMMIT\x00")) && inserted.Swap(false) && p.fire(afterCommit)
	})
}

// bindCommit is part of the message that runs COMMIT as a prepared statement, which pgx names by a hash of its text.
// The first zero ends the empty name of the portal. The last begins the count of the parameters' formats.
var bindCommit = func() []byte {
	digest := sha256.Sum256([]byte("COMMIT"))
	return fmt.Appendf(nil, "\x00stmtcache_%x\x00\x00", digest[:24])
}()

// forward copies until either side ends or cut says so, and then closes both.
func forward(to, from net.Conn, cut func([]byte) bool) {
	defer to.Close()
	defer from.Close()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || cut(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
