package notify

import (
	"context"
	"log/slog"

	"perch/internal/latest"
)

// poster is the only caller of a desk's blocking methods. It waits for as long
// as they take: giving up on a frozen daemon would leave a notification that
// appears on thawing and can never be withdrawn. It then skips to the present.
type poster struct {
	desk    Desk
	log     *slog.Logger
	posted  alerts
	failing bool
}

func newPoster(desk Desk, log *slog.Logger) *poster {
	return &poster{desk: desk, log: log, posted: alerts{}}
}

// run mirrors wanted on the desk until ctx ends, then clears the desk.
func (p *poster) run(ctx context.Context, wanted *latest.Value[alerts]) {
	for ctx.Err() == nil {
		want, changed := wanted.Next()
		if p.step(want) {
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
func (p *poster) step(want alerts) bool {
	for id := range p.posted {
		if _, ok := want[id]; !ok {
			p.withdraw(id)
			return true
		}
	}
	for id, a := range want {
		if p.posted[id] != a {
			p.show(a)
			return true
		}
	}
	return false
}

// show tries once: the tile and the badge still tell of an alert that is lost.
func (p *poster) show(a alert) {
	p.posted[a.note.ID] = a
	err := p.desk.Show(a.note)
	if err != nil && !p.failing {
		p.log.Warn("cannot show notifications", "error", err)
	}
	p.failing = err != nil
}

func (p *poster) withdraw(id string) {
	delete(p.posted, id)
	if err := p.desk.Withdraw(id); err != nil {
		// Some daemons object when the user has dismissed it already.
		p.log.Debug("cannot withdraw a notification", "session", id, "error", err)
	}
}
