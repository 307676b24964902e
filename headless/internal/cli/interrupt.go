package cli

import (
	"context"
	"sync"
	"time"
)

// loadingGrace is how long an interrupt waits for files to load. A run that gets that far still writes its reports.
const loadingGrace = time.Second

// interruptGate lets an interrupt abandon a command that is still loading, since parsers and planners take no
// context. Once a command has begun what it must finish, such as a browser or a file, it ends by itself.
type interruptGate struct {
	decision  sync.Once
	abandoned bool
}

// begin marks the start of what must be finished. It fails if the command was abandoned.
func (g *interruptGate) begin() error {
	g.decision.Do(func() {})
	if g.abandoned {
		return context.Canceled
	}
	return nil
}

func (g *interruptGate) run(ctx context.Context, command func() error) error {
	ended := make(chan error, 1)
	go func() { ended <- command() }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(loadingGrace):
	}
	g.decision.Do(func() { g.abandoned = true })
	if g.abandoned {
		return ctx.Err()
	}
	return <-ended
}
