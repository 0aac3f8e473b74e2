package keeper

import (
	"time"

	"perch/internal/vt"
	"perch/sessions/agent"
	"perch/sessions/status"
)

// The methods in this file make a keeper an agent.Keeper.

func (k *keeper) Update(event func(now time.Time)) {
	k.tracker.update(func(_ status.Machine, now time.Time) { event(now) })
}

func (k *keeper) View(read func(now time.Time)) {
	k.tracker.mu.Lock()
	defer k.tracker.mu.Unlock()
	read(time.Now())
}

func (k *keeper) Changed() <-chan struct{} {
	_, changed := k.tracker.state.Next()
	return changed
}

func (k *keeper) ReadScreen(read func(*vt.Terminal)) {
	k.screen.mu.Lock()
	defer k.screen.mu.Unlock()
	read(k.screen.terminal)
}

func (k *keeper) Record(entries ...agent.Entry) { k.tracker.record(entries) }
func (k *keeper) AppWatches() bool              { return k.queries.watchers.Load() > 0 }
func (k *keeper) Ask(q agent.Question) string   { return k.queries.ask(q) }
func (k *keeper) Drawn() <-chan struct{}        { return k.screen.drawn }
func (k *keeper) Write(keys []byte) error       { return k.input.write(keys) }
func (k *keeper) Paste(pieces ...string) error  { return k.input.write(k.screen.paste(pieces)) }
func (k *keeper) RecheckQueue()                 { notify(k.outbox.wake) }

// RestoreFiles has nobody to tell of a failure. The next call tries again.
func (k *keeper) RestoreFiles() { _ = k.listener.ensure() }
