package app

import (
	"context"
	"fmt"

	"github.com/lorekeep/lorekeep/examples"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/publishing"
	"github.com/lorekeep/lorekeep/model"
)

// DemoPagePath is where a demo serves the web page that plays the example game.
const DemoPagePath = "/example"

// loadDemo sets the example game up once. A later start keeps the changes that users have made.
func (a *App) loadDemo(ctx context.Context) error {
	ctx = access.AsServer(ctx)
	outcome, err := a.Publishing.Publish(ctx, publishing.Publication{
		Files: examples.Tidewrack, Setting: "tidewrack", Channel: model.LiveChannel, Note: "The example game", OnlyIfNew: true,
	})
	if err != nil {
		return fmt.Errorf("publish the example game: %w %v", err, outcome.Diagnostics)
	}
	if err := a.loadDemoLibrary(ctx, outcome.Release.Revision); err != nil {
		return err
	}
	return a.equipDemoPlayer(ctx)
}
