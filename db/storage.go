package db

import (
	"context"
	"crypto/rand"
	"errors"
	"time"
)

const (
	// storagePause is the time between trial writes, while the database cannot store.
	storagePause = time.Second

	postgresTrialBytes = 256 << 10
	// sqliteTrialBytes is more than SQLite's cache holds, so that a trial reaches the disk without a commit.
	sqliteTrialBytes = 4 << 20
)

// ErrStorage is the state of a database that can be read, but whose disk has refused a write.
var ErrStorage = errors.New("the database's disk is full or cannot be written")

// WatchStorage runs until ctx ends. Once the disk has refused a write, Fault returns ErrStorage until a trial write succeeds.
// It cannot wait for a client's write to succeed, because a server that is not ready may be sent none.
//
// report is given the reason when the disk begins to refuse, and nil when it has stopped.
func (d *DB) WatchStorage(ctx context.Context, report func(error)) {
	var reported bool
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(storagePause):
		}
		failure := d.storageFailure.Load()
		if failure == nil {
			continue
		}
		if !reported {
			report(*failure)
			reported = true
		}
		if d.canStore(ctx) {
			d.storageFailure.Store(nil)
			report(nil)
			reported = false
		}
	}
}

// canStore writes a large row, and rolls it back.
func (d *DB) canStore(ctx context.Context) bool {
	size := sqliteTrialBytes
	if d.Shared() {
		size = postgresTrialBytes
	}
	// Random bytes cannot be compressed.
	filler := make([]byte, size)
	rand.Read(filler)
	stored := errors.New("the trial row was stored")
	err := d.Write(ctx, func(tx *Session) error {
		if err := tx.Keys().SetSecret("trial-"+rand.Text(), filler); err != nil {
			return err
		}
		return stored
	})
	return errors.Is(err, stored)
}
