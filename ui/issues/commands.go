package issues

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/feature/drafts"
	"perch/internal/feature/github"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/kit"
	"perch/ui/popup"
	"perch/ui/present"
	"perch/ui/worklist"
)

func (s *Screen) refresh() {
	for _, c := range s.columns {
		c.feed.Refresh()
	}
	s.labels = nil
	s.reader.forget()
	s.draw()
}

func (s *Screen) showError(failure string, err error) {
	if s.ctx.Err() == nil {
		s.Ask(dialog.Question{Title: "Perch", Heading: present.Failure(failure, err), Detail: err.Error()})
	}
}

// work does one thing at a time to an issue, whose card says so meanwhile.
func (s *Screen) work(i github.Issue, doing, failure string, do func() error, then func()) {
	if s.busy[i.ID()] != "" {
		return
	}
	s.busy[i.ID()] = doing
	s.draw()
	s.Async(func() func() {
		err := do()
		return func() {
			delete(s.busy, i.ID())
			s.draw()
			if err != nil {
				s.showError(failure, err)
			} else {
				then()
			}
		}
	})
}

// start opens no window for a new session, as the issue's card shows how it does.
func (s *Screen) start(i github.Issue) {
	had, has := s.Machine.IssueSession(i)
	if has && !had.Status.Ended { // which needs no network
		s.OpenSession(had.ID)
		return
	}
	var started sessions.Session
	id := s.workspace
	s.work(i, "starting", fmt.Sprintf("No session was started on #%d", i.Number), func() (err error) {
		started, err = api.StartIssue.Call(s.ctx, s.Machine, service.Numbered{Workspace: id, Number: i.Number})
		return err
	}, func() {
		if has {
			s.OpenSession(started.ID)
		}
	})
}

func (s *Screen) reopen(i github.Issue) {
	id := s.workspace
	s.work(i, "reopening", fmt.Sprintf("#%d was not reopened", i.Number), func() error {
		return api.ReopenIssue.Call(s.ctx, s.Machine, service.Numbered{Workspace: id, Number: i.Number})
	}, func() {})
}

func (s *Screen) askToClose(i github.Issue) {
	f := s.forms.New(s.App, i.ID(), fmt.Sprintf("Close issue #%d", i.Number))
	if f == nil {
		return
	}
	id, reasons := s.workspace, []github.Reason{github.Completed, github.NotPlanned}
	choice := f.Choice("Reason", []string{"Completed", "Not planned"}, 0)
	f.Submit = func(done func(error)) {
		reason := reasons[choice.Chosen()]
		f.SetMessage("Closing…", kit.Muted)
		s.Async(func() func() {
			err := api.CloseIssue.Call(s.ctx, s.Machine, service.IssueClose{Numbered: service.Numbered{Workspace: id, Number: i.Number}, Reason: reason})
			return func() {
				f.ErrorPrefix = present.Failure("Not closed", err)
				done(err)
			}
		})
	}
	f.Show("Close issue", "The arrows choose · Enter closes the issue")
	f.SetMessage(fmt.Sprintf("Everyone who can see %s will see that “%s” is closed, and why.", i.Repo, i.Title), kit.Muted)
}

func (s *Screen) compose() {
	id, title := s.workspace, "New issue"
	if c := s.columns[open]; !c.Read.IsZero() {
		title += " in " + c.Repo.String()
	}
	f := s.forms.New(s.App, string(id), title)
	if f == nil {
		return
	}
	heading, body := f.Field("Title", "", "A bug or a request"), f.Paragraph("Description", "In Markdown", 200)
	f.Submit = func(done func(error)) {
		draft := github.Draft{Title: heading.Text, Body: body.Text}
		f.ErrorPrefix = "Not filed"
		if err := draft.Check(); err != nil {
			done(err)
			return
		}
		f.SetMessage("Filing…", kit.Muted)
		s.Async(func() func() {
			filed, err := api.FileIssue.Call(s.ctx, s.Machine, service.NewIssue{Workspace: id, Draft: draft})
			return func() {
				f.ErrorPrefix = present.Failure(f.ErrorPrefix, err)
				done(err)
				if err == nil && id == s.workspace {
					s.await(filed.Number)
				}
			}
		})
	}
	f.Keep(s.Drafts, drafts.Key{Form: "issue", Workspace: string(id)})
	f.Show("File", kit.ChordLabel(fyne.KeyS)+" files · with D discards · Esc keeps it for later")
	s.typeahead.Begin(f, s.Now())
	f.SetMessage("It is filed on GitHub, for everyone who can see the repository.", kit.Muted)
}

// await goes to a new issue once it is listed. It has no label, so a filter would hide it.
func (s *Screen) await(number int) {
	s.awaited = number
	if len(s.filters[s.workspace]) > 0 {
		s.filter(nil)
	}
	s.selectAwaited()
}

func (s *Screen) chooseLabels() {
	if s.labels != nil {
		s.Host.Menu(s.labelMenu(), worklist.OnCanvas(s.chosen))
		return
	}
	id := s.workspace
	s.Async(func() func() {
		labels, err := api.IssueLabels.Call(s.ctx, s.Machine, id)
		return func() {
			switch {
			case id != s.workspace || s.stopWatching == nil:
			case err != nil:
				s.showError("The labels could not be read", err)
			default:
				s.labels = append([]string{}, labels...)
				s.chooseLabels()
			}
		}
	})
}

func (s *Screen) labelMenu() []popup.Item {
	chosen := s.filters[s.workspace]
	menu := []popup.Item{{Label: "All issues", Checked: len(chosen) == 0, Run: func() { s.filter(nil) }}}
	for i, label := range s.labels {
		next := slices.DeleteFunc(slices.Clone(chosen), func(other string) bool { return other == label })
		checked := len(next) < len(chosen)
		if !checked {
			next = append(next, label)
		}
		menu = append(menu, popup.Item{Label: label, Checked: checked, Separator: i == 0, Run: func() { s.filter(next) }})
	}
	return menu
}
