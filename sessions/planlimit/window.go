// Package planlimit joins what each session hears of its subscription's limits into one figure for
// each account and window, with who has spent it and when it will run out.
package planlimit

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"perch/sessions/status"
)

const (
	// WarnPercent is the use from which a window is worth a warning.
	WarnPercent = 80
	// resetSlack is how far two times of one reset may differ, since some agents work it out from the time left.
	resetSlack = 10 * time.Minute
	// recent is how long a figure speaks for the present. It outlasts the longest reply.
	recent = 15 * time.Minute
)

// Window is the newest figure for one account's window. One that was published is never modified.
type Window struct {
	status.PlanLimit
	// Spent has, by session, the percentage points of the rises that it reported. A rise after a
	// pause is put down to nobody, as the account may have been used elsewhere meanwhile.
	Spent map[string]float64 `json:"spent,omitempty"`
	// Samples are earlier figures, oldest first.
	Samples []Sample `json:"samples,omitempty"`
	// WarnedAt is when it reached WarnPercent, if it has.
	WarnedAt time.Time `json:"warned_at,omitzero"`
}

// Sample is how much of a window was used at one time.
type Sample struct {
	At      time.Time `json:"at"`
	Percent float64   `json:"percent"`
}

// Windows are in order of agent, account and window.
type Windows []Window

func compare(a, b status.PlanLimit) int {
	return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Window, b.Window))
}

// With returns the windows as a session's figure leaves them. One that they have had already changes nothing.
func (ws Windows) With(session string, figure status.PlanLimit) Windows {
	figure.ResetsAt, figure.SeenAt = figure.ResetsAt.UTC(), figure.SeenAt.UTC()
	figure.UsedPercent = math.Round(figure.UsedPercent*100) / 100 // agents multiply a fraction, which leaves 56.99999999999999
	i, found := slices.BinarySearchFunc(ws, figure, func(w Window, f status.PlanLimit) int { return compare(w.PlanLimit, f) })
	switch {
	case !figure.ResetsAt.After(figure.SeenAt):
		return ws
	case !found:
		return slices.Insert(slices.Clone(ws), i, Window{}.with(session, figure))
	case !figure.SeenAt.After(ws[i].SeenAt):
		return ws
	}
	ws = slices.Clone(ws)
	ws[i] = ws[i].with(session, figure)
	return ws
}

func (w Window) with(session string, figure status.PlanLimit) Window {
	rise, continuous := figure.UsedPercent-w.UsedPercent, figure.SeenAt.Sub(w.SeenAt) < recent
	switch {
	case figure.ResetsAt.Sub(w.ResetsAt).Abs() > resetSlack:
		w, rise = Window{}, 0
	case rise < 0 && continuous: // a long reply ends with the figure that it began with
		figure, rise = w.PlanLimit, 0
	case rise < 0: // the plan has grown, or was reset early
		w, rise = Window{}, 0
	case !continuous:
		rise = 0
	}
	spent := map[string]float64{}
	maps.Copy(spent, w.Spent)
	spent[session] += rise
	w.PlanLimit, w.Spent = figure, spent
	if n := len(w.Samples); n == 0 || figure.SeenAt.Sub(w.Samples[n-1].At) >= w.rateSpan()/8 {
		w.Samples = append(slices.Clone(w.Samples[max(w.baseSample(), 0):]), Sample{figure.SeenAt, figure.UsedPercent})
	}
	if w.WarnedAt.IsZero() && w.UsedPercent >= WarnPercent {
		w.WarnedAt = figure.SeenAt
	}
	return w
}

// rateSpan is the time over which the rate is measured. For a week it is a day, so that it has a night in it.
func (w Window) rateSpan() time.Duration { return w.Window.Length() / 7 }

// baseSample returns the index of the newest sample that is a rateSpan old, or -1.
func (w Window) baseSample() int {
	for i, sample := range slices.Backward(w.Samples) {
		if w.SeenAt.Sub(sample.At) >= w.rateSpan() {
			return i
		}
	}
	return -1
}

// RunsOutAt returns when the window will be used up at the present rate. It is zero if
// it resets first, is used up already, is too young to tell, or is not being spent.
func (w Window) RunsOutAt(now time.Time) time.Time {
	base := Sample{At: w.ResetsAt.Add(-w.Window.Length())}
	if i := w.baseSample(); i >= 0 {
		base = w.Samples[i]
	}
	span, rise, left := w.SeenAt.Sub(base.At), w.UsedPercent-base.Percent, 100-w.UsedPercent
	if rise <= 0 || left <= 0 || span < w.rateSpan()/4 || now.Sub(w.SeenAt) >= w.rateSpan()/3 {
		return time.Time{}
	}
	lasts := span.Seconds() * left / rise
	if lasts >= w.ResetsAt.Sub(w.SeenAt).Seconds() {
		return time.Time{}
	}
	return w.SeenAt.Add(time.Duration(lasts) * time.Second)
}

// Percent is the use in whole points. It reaches 100 only when nothing is left.
func (w Window) Percent() int { return int(w.UsedPercent) }

// Spenders returns the sessions that have used the window, those that spent most first.
func (w Window) Spenders() []string {
	return slices.SortedFunc(maps.Keys(w.Spent), func(a, b string) int { return cmp.Or(cmp.Compare(w.Spent[b], w.Spent[a]), cmp.Compare(a, b)) })
}

// At leaves out the windows that have reset, of which nothing is known until the next reply.
func (ws Windows) At(now time.Time) Windows {
	return slices.DeleteFunc(slices.Clone(ws), func(w Window) bool { return !w.ResetsAt.After(now) })
}
