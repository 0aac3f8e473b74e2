package issues

import (
	"cmp"
	"context"
	"strings"
	"time"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/internal/service"
	"perch/ui/kit"
	"perch/ui/present"
	"perch/ui/worklist"
)

// fetchDelay keeps an arrow key that is held down from asking GitHub for every issue that it passes.
const fetchDelay = 120 * time.Millisecond

// reader shows one issue with its text, which it reads again whenever the issue has changed.
type reader struct {
	*worklist.Reader
	screen *Screen
	issue  github.Issue
	wait   kit.Timer
	cancel func()
}

func newReader(s *Screen) *reader {
	return &reader{Reader: worklist.NewReader(s.OpenLink, s.showMenu, func() { s.setReading(false) }), screen: s, cancel: func() {}}
}

func (r *reader) show(issue github.Issue) {
	before := r.issue
	r.issue = issue
	if issue.ID() != before.ID() {
		r.ShowEmpty("", "Reading…")
	}
	if issue.ID() != before.ID() || !issue.Updated.Equal(before.Updated) {
		r.cancel()
		r.wait.Start(fetchDelay, r.read)
	}
	r.SetHead(worklist.Head{Title: title(issue), Details: r.details()}, r.screen.issueCommands(issue))
}

func (r *reader) read() {
	s, id, number := r.screen, r.screen.workspace, r.issue.Number
	ctx, cancel := context.WithCancel(s.ctx)
	r.cancel = cancel
	s.Async(func() func() {
		detail, err := api.ReadIssue.Call(ctx, s.Machine, service.Numbered{Workspace: id, Number: number})
		return func() {
			defer cancel()
			switch fault := github.AsError(err); {
			case ctx.Err() != nil:
			case fault != nil:
				r.ShowEmpty(present.ErrorHeading(fault), present.ErrorAdvice(fault), kit.Command{Label: "Try again", Run: s.refresh})
			case strings.TrimSpace(detail.Body) == "":
				r.ShowEmpty("", "It has no description.")
			default:
				r.SetText(detail.Body)
			}
		}
	})
}

// forget has the issue read again when it is next shown.
func (r *reader) forget() { r.issue = github.Issue{} }

func (r *reader) details() string {
	i, comments := r.issue, ""
	if i.Comments > 0 {
		comments = present.Plural(i.Comments, "comment") + " on GitHub"
	}
	return plain.Join(cmp.Or(r.screen.busy[i.ID()], i.State()), "by "+i.Author, strings.Join(i.Labels, ", "), comments)
}
