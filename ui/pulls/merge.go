package pulls

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/github"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/dialog"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/present"
)

// askToMerge first reads the pull request again, as what stands in the way changes without notice.
func (p *pane) askToMerge() {
	s := p.selected
	if s.checking {
		return
	}
	s.checking = true
	p.readDetail(func(err error) {
		refuse := func(why string) { p.screen.showError(fmt.Sprintf("#%d cannot be merged", s.shown.Number), why) }
		s.checking = false
		switch {
		case !p.screen.inSight: // the form would take an Enter that was meant for a terminal
		case err != nil:
			refuse(present.ErrorAdvice(github.AsError(err)))
		case s.outdated() && !s.ended():
			refuse(s.notice() + " Show the newer diff first, so that you merge what you have seen.")
		case s.detail.MergeBlocker != "":
			refuse(plain.Sentence(s.detail.MergeBlocker))
		default:
			in := p.screen
			MergeForms{App: in.App, Machine: in.Machine, Async: in.Async, Ask: in.Ask, Forms: &in.forms}.Show(in.ctx, in.workspace, *s.detail, s.document != nil)
		}
	})
	p.screen.draw()
}

// MergeForms asks how to merge a pull request, and merges it.
type MergeForms struct {
	App     fyne.App
	Machine *api.Client
	Async   kit.Async
	Ask     func(dialog.Question)
	Forms   *form.Set
}

// Show offers to merge d's Head, whatever is pushed meanwhile.
func (s MergeForms) Show(ctx context.Context, id workspace.ID, d github.PullDetail, diffShown bool) {
	f := s.Forms.New(s.App, d.ID()+d.Head, fmt.Sprintf("Merge #%d", d.Number))
	if f == nil {
		return
	}
	fact := func(label, text string) {
		f.Add(label, form.RowHeight, form.Cell{Object: kit.NewText(text, kit.Font{Size: kit.NameSize}, kit.Ink)})
	}
	fact("Pull request", d.Title)
	fact("Commit", fmt.Sprintf("%.7s of %s", d.Head, route(d.Pull)))
	fact("Standing", statusText(d.Pull))
	names := map[github.Method]string{github.MergeCommit: "Create a merge commit", github.Squash: "Squash and merge", github.Rebase: "Rebase and merge"}
	var options []string
	for _, m := range d.Methods {
		options = append(options, names[m])
	}
	choice := f.Choice("Method", options, 0)
	switch {
	case d.Checks == pullowner.Failing:
		f.SetMessage("Its checks fail, though the repository allows the merge.", kit.Failed)
	case !diffShown:
		f.SetMessage("Its diff has not been shown here.", kit.Waiting)
	default:
		f.SetMessage("Only this commit is merged. If another is pushed first, nothing is.", kit.Muted)
	}
	f.Submit = func(done func(error)) {
		method := d.Methods[choice.Chosen()]
		f.SetMessage("Merging…", kit.Muted)
		s.Async(func() func() {
			_, err := api.MergePull.Call(ctx, s.Machine, service.PullMerge{Numbered: service.Numbered{Workspace: id, Number: d.Number}, Head: d.Head, Method: method})
			return func() {
				if err != nil && f.Closed() {
					s.Ask(dialog.Question{Title: "Perch", Heading: present.Failure(fmt.Sprintf("#%d was not merged", d.Number), err), Detail: err.Error()})
				}
				f.ErrorPrefix = present.Failure("Failed", err)
				done(err)
			}
		})
	}
	f.Show("Merge", "Left and Right choose · Enter merges · Esc cancels")
}
