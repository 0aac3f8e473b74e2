package schedule

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func oddZones() []string {
	return []string{newYork, west, "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Kiritimati", "UTC"}
}

// life is a random run of days on a machine with one daily rule, near a change to or from summer time.
type life struct {
	*rand.Rand
	start  time.Time
	minute time.Duration // of the day
}

func newLife(seed uint64) life {
	l := life{Rand: rand.New(rand.NewPCG(seed, 0))}
	l.start = at("2027-01-01 12:00", l.anyZone())
	for range 1 + l.IntN(2) {
		if _, change := l.start.ZoneBounds(); change.Year() == 2027 {
			l.start = change
		}
	}
	l.start = l.start.Add(-l.upTo(2 * day))
	l.minute = time.Duration(l.IntN([]int{4 * 60, 24 * 60}[l.IntN(2)])) * time.Minute
	return l
}

func (l life) anyZone() string { return oddZones()[l.IntN(len(oddZones()))] }

func (l life) upTo(d time.Duration) time.Duration { return time.Duration(l.Int64N(int64(d))) }

func (l life) rule() string { return "daily " + time.Time{}.Add(l.minute).Format("15:04") }

// dayOf numbers the newest slot that t's clock has reached, with no help from cron.
func (l life) dayOf(t time.Time) int {
	if change, _ := t.ZoneBounds(); wall(change.Add(-time.Second)).After(wall(t)) {
		t = change.Add(-time.Second) // in a repeated hour, it has been further
	}
	return int(wall(t).Add(-l.minute).Unix() / int64(day.Seconds()))
}

// absence has the machine sleep, or the app close, and come back after meanwhile.
func (l life) absence(m *machine, meanwhile func()) {
	closed := l.IntN(2) == 0
	if closed {
		m.quit()
	}
	m.jump(l.upTo([]time.Duration{time.Hour, day, 3 * day}[l.IntN(3)]))
	meanwhile()
	if closed {
		m.open()
	}
	m.pass(maxSleep)
}

func TestEverySlotHasOneOutcomeThroughSleepsAndRestarts(t *testing.T) {
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l := newLife(seed)
			onMachine(t, l.start, l.rule(), func(m *machine) {
				reached, starts := l.dayOf(l.start), 0
				for range 12 {
					before := reached
					if l.IntN(2) == 0 {
						m.pass(l.upTo(12 * time.Hour))
					} else {
						l.absence(m, func() {})
					}
					reached = max(reached, l.dayOf(m.clock()))
					if reached > before {
						starts++
					}
					covered := 0
					for _, run := range m.record().Runs {
						covered += max(run.Missed, 1)
					}
					if slots := reached - l.dayOf(l.start); covered != slots || len(m.started()) != starts {
						t.Fatalf("%s from %v to %v: %d starts for %d slots, want %d for %d", l.rule(), l.start, m.clock(), len(m.started()), covered, starts, slots)
					}
				}
			})
		})
	}
}

func TestNoDayRunsTwiceWhereverTheMachineGoes(t *testing.T) {
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			l := newLife(seed)
			onMachine(t, l.start, l.rule(), func(m *machine) {
				for range 8 {
					m.pass(l.upTo(12 * time.Hour))
					before := len(m.started())
					l.absence(m, func() { m.travel(l.anyZone()) })
					next, now := m.record().Next.In(m.zone), m.clock()
					if len(m.started()) > before+1 || !next.After(now) || next.Sub(now) > 3*day || l.dayOf(next) == l.dayOf(next.Add(-time.Second)) {
						t.Fatalf("%s at %v: %d catch-ups, and the next run is at %v", l.rule(), now, len(m.started())-before, next)
					}
				}
				for i, starts := 1, m.started(); i < len(starts); i++ {
					if l.dayOf(starts[i]) <= l.dayOf(starts[i-1]) {
						t.Fatalf("%s ran at %v and again at %v", l.rule(), starts[i-1], starts[i])
					}
				}
			})
		})
	}
}
