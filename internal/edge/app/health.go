package app

import (
	"context"
	"errors"
	"strings"

	"github.com/lorekeep/lorekeep/db"
)

// ready says why the server should be sent no requests. Anyone may read the reason.
func (a *App) ready(ctx context.Context) error {
	if a.draining.Load() {
		return errors.New("the server is stopping")
	}
	err := a.Database.Ping(ctx)
	fault := a.Database.Fault()
	if err != nil && fault == nil {
		return db.ErrUnavailable
	}
	return fault
}

func (a *App) watchDatabase(ctx context.Context) {
	a.Database.Watch(ctx, a.config.DatabaseTimeout, func(err error) {
		if err != nil {
			a.config.Log.Error("the database is unavailable; serving content from memory", "error", err)
		} else {
			a.config.Log.Info("the database is back")
		}
	})
}

func (a *App) watchStorage(ctx context.Context) {
	a.Database.WatchStorage(ctx, func(err error) {
		if err != nil {
			a.config.Log.Error(db.ErrStorage.Error(), "error", err)
		} else {
			a.config.Log.Info("the database's disk takes writes again")
		}
	})
}

func (a *App) warnOfOtherReaders(ctx context.Context) {
	roles, err := a.Database.OtherReaders(ctx)
	if err != nil {
		a.config.Log.WarnContext(ctx, "could not check who else can read the database", "error", err)
	} else if len(roles) > 0 {
		a.config.Log.WarnContext(ctx, "other PostgreSQL roles can read Lorekeep's tables, which hold secrets and players' data; "+
			"revoke their rights, or give Lorekeep a schema of its own", "roles", strings.Join(roles, ", "))
	}
}

// preload fills memory before the first request. Content that cannot be loaded fails only its own readers.
func (a *App) preload(ctx context.Context) {
	if err := errors.Join(a.Publishing.Preload(ctx), a.Library.Preload(ctx)); err != nil {
		a.config.Log.WarnContext(ctx, "could not load all current content", "error", err)
	}
}
