package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"perch/internal/base/plain"
	"perch/sessions"
	"perch/sessions/planlimit"
	"perch/sessions/status"
)

const spendersOnCard = 6

// Plan is one account's limits, as the sidebar's foot shows them.
type Plan struct {
	// Title names the agent and the account, and Age says how old the newest figure is.
	Title, Age string
	Windows    []LimitWindow
	// Outlook says which window runs out first at this rate, if any does. SpentBy names who spends it.
	Outlook, SpentBy string
}

// LimitWindow is one bar of a Plan.
type LimitWindow struct {
	Name, Resets string
	Percent      int
	// Low says that little is left.
	Low bool
	// Spenders are for the hover card.
	Spenders List
}

// Plans groups the windows that have yet to reset by account, and says when their text will change, which is zero if never.
func Plans(windows planlimit.Windows, known []sessions.Session, now time.Time) (plans []Plan, changes time.Time) {
	for rest := windows.At(now); len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Agent == rest[0].Agent && rest[end].Account == rest[0].Account {
			end++
		}
		plan, next := planOf(rest[:end], known, now)
		plans, changes, rest = append(plans, plan), Earliest(changes, next), rest[end:]
	}
	return plans, changes
}

// Earliest returns the first of two times, of which a zero one stands for never.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func planOf(windows planlimit.Windows, known []sessions.Session, now time.Time) (plan Plan, changes time.Time) {
	newest := slices.MaxFunc(windows, func(a, b planlimit.Window) int { return a.SeenAt.Compare(b.SeenAt) })
	plan.Title = strings.TrimSuffix(capital(newest.Agent)+" · "+newest.Account, " · ")
	plan.Age, changes = "just now", newest.SeenAt.Add(time.Minute)
	if !now.Before(changes) {
		plan.Age, changes = Age(newest.SeenAt, now)
		plan.Age += " ago"
	}
	var runsOut time.Time
	for _, w := range windows {
		bar := LimitWindow{
			Name:   cmp.Or(map[status.LimitWindow]string{status.FiveHour: "5 hours", status.SevenDay: "Week"}[w.Window], string(w.Window)),
			Resets: "resets " + clock(w.ResetsAt, now), Percent: w.Percent(), Low: w.UsedPercent >= planlimit.WarnPercent, Spenders: spenders(w, known),
		}
		if at := w.RunsOutAt(now); !at.IsZero() && Earliest(runsOut, at).Equal(at) {
			runsOut, plan.Outlook = at, capital(w.Window.Name())+" limit runs out "+clock(at, now)+" at this rate"
		}
		plan.Windows, changes = append(plan.Windows, bar), Earliest(changes, w.ResetsAt)
	}
	var names []string
	for _, item := range plan.Windows[0].Spenders.Items {
		names = append(names, item.Text)
	}
	if len(names) > 0 {
		plan.SpentBy = "Spent by " + strings.Join(names, ", ")
	}
	return plan, changes
}

func capital(word string) string { return strings.TrimSuffix(plain.Sentence(word), ".") }

// clock writes a time within the week. Its day is left out while that is clear.
func clock(t, now time.Time) string {
	if t.Sub(now) < day/2 {
		return t.In(now.Location()).Format("15:04")
	}
	return t.In(now.Location()).Format("Mon 15:04")
}

// spenders leaves out the sessions that were closed too long ago to have a name.
func spenders(w planlimit.Window, known []sessions.Session) List {
	list := List{Title: fmt.Sprintf("%s limit: %d%% used", capital(w.Window.Name()), w.Percent())}
	for _, id := range w.Spenders() {
		s, found := sessions.ByID(known, sessions.ID(id))
		if !found {
			continue
		}
		share := "under 1%"
		if w.Spent[id] >= 1 {
			share = fmt.Sprintf("about %.0f%%", w.Spent[id])
		}
		list.Items = append(list.Items, Item{Tone: SessionTone(s), Text: s.Name, Age: share})
	}
	if more := len(list.Items) - spendersOnCard; more > 0 {
		list.Items, list.More = list.Items[:spendersOnCard], fmt.Sprintf("and %d more", more)
	}
	return list
}
