package app

import (
	"context"
	"errors"
)

// ready says why the server should be sent no requests. Anyone may read the reason.
func (a *App) ready(ctx context.Context) error {
	if a.draining.Load() {
		return errors.New("the server is stopping")
	}
	if a.Database.Ping(ctx) != nil {
		return errors.New("the database is unavailable")
	}
	return nil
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

// preload fills memory before the first request. Content that cannot be loaded fails only its own readers.
func (a *App) preload(ctx context.Context) {
	if err := errors.Join(a.Publishing.Preload(ctx), a.Library.Preload(ctx)); err != nil {
		a.config.Log.WarnContext(ctx, "could not load all current content", "error", err)
	}
}
