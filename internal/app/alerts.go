package app

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/base/qualified"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/notify"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/decision"
	"perch/sessions/status"
)

// runAlerts turns sessions that want the user into notifications, until ctx ends.
func runAlerts(ctx context.Context, machine *api.Client, saved latest.Reader[settings.Settings], log *slog.Logger) {
	notifier := notify.New(notify.NewBackend(), log, notificationActions{machine})
	known := knownPulls{"": machine.PullOwners.Get().Pulls}
	notifier.Run(ctx, func(yield func([]notify.Subject) bool) {
		for range latest.Changes(ctx, machine.Sessions, machine.Focused, machine.PullOwners, machine.Stats, machine.PlanLimits, saved) {
			list, book := machine.Sessions.Get(), machine.PullOwners.Get()
			known.meet(list, book)
			all := subjects(list, machine.Focused.Get(), saved.Get().DoNotDisturb)
			limits := limitWarnings(machine.PlanLimits.Get(), saved.Get().DoNotDisturb)
			if !yield(slices.Concat(withChecks(all, machine.Stats.Get()), failedChecks(all, book, known), limits)) {
				return
			}
		}
	})
}

func subjects(list []sessions.Session, watched sessions.ID, doNotDisturb bool) []notify.Subject {
	subjects := make([]notify.Subject, len(list))
	for i, s := range list {
		text, request := about(s.Status)
		subjects[i] = notify.Subject{
			ID: string(s.ID), Name: s.Name, Text: text, Request: request, Kind: kindOf(s.Status), Asks: s.Status.Asks,
			AlertID: s.Status.AlertID, Since: s.Status.Since, Muted: doNotDisturb || s.ID == watched || repeatsLimit(s, list),
		}
	}
	return subjects
}

// withChecks makes the news of a finished turn wait for its check, and say what came of that.
// A result that was too late for it gets a subject of its own.
func withChecks(owners []notify.Subject, stats map[sessions.ID]service.Stats) (all []notify.Subject) {
	for _, s := range owners {
		check := stats[sessions.ID(s.ID)].Check
		text := "Check " + string(check.State)
		if check.Late && check.State.IsResult() {
			all = append(all, notify.Subject{ID: s.ID + " check", Kind: notify.Noticed, AlertID: 1, Since: s.Since, Muted: s.Muted, Name: s.Name, Text: text})
		}
		switch {
		case s.Kind != notify.Finished:
		case check.Awaited:
			s.Kind = notify.None
		case check.State != "":
			s.Text = strings.TrimSuffix(text+" · "+s.Text, " · ")
		}
		all = append(all, s)
	}
	return all
}

// knownPulls has each machine's pull requests as they were when this app first reached it.
type knownPulls map[string][]pullowner.Pull

func (k knownPulls) meet(list []sessions.Session, book pullowner.Snapshot) {
	for _, s := range list {
		name := qualified.Machine(s.ID)
		if _, met := k[name]; !met && s.Status.State != status.Unreachable {
			k[name] = book.Pulls
		}
	}
}

// failedChecks has a subject for each pull request whose checks have failed on a commit since the
// app started. Its ID is that of its session, a space, and more.
func failedChecks(owners []notify.Subject, book pullowner.Snapshot, atStart knownPulls) (failed []notify.Subject) {
	for _, owner := range owners {
		for _, p := range book.Of(owner.ID) {
			old := func(was pullowner.Pull) bool {
				return was.Ref == p.Ref && was.Summary.Failed() && was.Summary.Head == p.Summary.Head
			}
			if before, met := atStart[qualified.Machine(owner.ID)]; met && p.Summary.Failed() && !slices.ContainsFunc(before, old) {
				failed = append(failed, notify.Subject{
					ID: fmt.Sprint(owner.ID, " ", p.Ref, p.Summary.Head), Kind: notify.Failed, AlertID: 1, Muted: owner.Muted,
					Name: fmt.Sprintf("Checks on #%d", p.Ref.Number), Text: owner.Name + " · " + p.Summary.Title,
				})
			}
		}
	}
	return failed
}

// about returns what a notification says, and which request that is if Perch can answer it.
func about(s status.Snapshot) (text, request string) {
	i := slices.IndexFunc(s.Requests, func(r status.Request) bool { return r.Answerable })
	if i < 0 {
		return s.Tail, ""
	}
	held := s.Requests[i]
	if len(s.Requests) > 1 { // the tail may tell of another
		return held.Tool + " · " + held.Summary, held.ID
	}
	return s.Tail, held.ID
}

func kindOf(s status.Snapshot) notify.Kind {
	switch state := s.State; {
	case s.Notice:
		return notify.Noticed
	case state == status.Limited:
		return notify.Limited
	case state.Waiting():
		return notify.Waiting
	case state == status.Error:
		return notify.Failed
	case state == status.Finished:
		return notify.Finished
	}
	return notify.None
}

// notificationActions is what a notification can do to its session.
type notificationActions struct{ machine *api.Client }

func (n notificationActions) Open(subject string) error {
	id, _, _ := strings.Cut(subject, " ")
	if id == "" {
		return api.ShowSidebar.Call(context.Background(), n.machine)
	}
	return api.Focus.Call(context.Background(), n.machine, id)
}

func (n notificationActions) FullRequest(ctx context.Context, id, request string) (string, error) {
	r, err := api.Show.Call(ctx, n.machine, service.Item{Session: sessions.ID(id), ID: request})
	return oneLine(r), err
}

func (n notificationActions) Answer(ctx context.Context, id, request string, allow bool) error {
	verdict := decision.Deny
	if allow {
		verdict = decision.Allow
	}
	return api.Answer.Call(ctx, n.machine, service.RequestAnswer{
		Request: service.Item{Session: sessions.ID(id), ID: request}, Answer: decision.Answer{Action: verdict},
	})
}

// oneLine returns nothing for a request that has more to it than one plain line.
func oneLine(r decision.Request) string {
	if len(r.Questions) > 0 || len(r.Lines) != 1 || r.Lines[0].Kind != decision.Plain {
		return ""
	}
	return r.Heading + ": " + r.Lines[0].Text
}
