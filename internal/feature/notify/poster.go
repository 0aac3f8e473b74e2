package notify

import (
	"context"
	"log/slog"
	"time"

	"perch/internal/base/latest"
)

// fetchTimeout is how long a session gets to spell out a request before it is shown without Allow.
const fetchTimeout = 2 * time.Second

// poster is the only caller of a backend's blocking methods. It waits for as long as
// they take: giving up on a frozen daemon would leave a notification that appears on
// thawing and can never be withdrawn. It then skips to the present.
type poster struct {
	backend  Backend
	log      *slog.Logger
	sessions Sessions
	posted   alerts
	failing  bool
}

func newPoster(backend Backend, log *slog.Logger, sessions Sessions) *poster {
	return &poster{backend: backend, log: log, sessions: sessions, posted: alerts{}}
}

// run mirrors wanted on the backend until ctx ends, then clears the backend.
func (p *poster) run(ctx context.Context, wanted *latest.Value[alerts]) {
	for ctx.Err() == nil {
		want, changed := wanted.Next()
		if p.step(ctx, want) {
			continue
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	for id := range p.posted {
		p.withdraw(id)
	}
}

// step makes one change towards want, and reports whether one was needed.
func (p *poster) step(ctx context.Context, want alerts) bool {
	for id, old := range p.posted {
		if a, ok := want[id]; !ok || a != old && !mayReplace(old, a) {
			p.withdraw(id)
			return true
		}
	}
	for id, a := range want {
		if p.posted[id] != a {
			p.show(ctx, a)
			return true
		}
	}
	return false
}

// mayReplace keeps buttons from changing under the pointer. A reminder is new too,
// as many desktops do not draw attention to a replacement.
func mayReplace(old, next alert) bool {
	return old.note.Request == "" && next.note.Request == "" && !next.reminder
}

// show tries once: the tile and the badge still tell of an alert that is lost.
func (p *poster) show(ctx context.Context, a alert) {
	p.posted[a.note.ID] = a
	err := p.backend.Show(p.withFullRequest(ctx, a.note))
	if err != nil && !p.failing {
		p.log.Warn("cannot show notifications", "error", err)
	}
	p.failing = err != nil
}

func (p *poster) withFullRequest(ctx context.Context, note Notification) Notification {
	if note.Request == "" {
		return note
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	whole, err := p.sessions.FullRequest(ctx, note.ID, note.Request)
	if err != nil {
		p.log.Debug("cannot fetch a request", "session", note.ID, "error", err)
		return note
	}
	return note.withBody(whole)
}

func (p *poster) withdraw(id string) {
	delete(p.posted, id)
	if err := p.backend.Withdraw(id); err != nil {
		// Some daemons object when the user has dismissed it already.
		p.log.Debug("cannot withdraw a notification", "session", id, "error", err)
	}
}
