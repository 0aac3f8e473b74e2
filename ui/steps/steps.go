// Package steps has the window in which a session's work is committed, updated, pushed or landed:
// the text to edit, over the output of git and its hooks. It is for the UI thread only.
package steps

import (
	"cmp"
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/feature/drafts"
	"perch/internal/feature/evidence"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/present"
)

const paragraphHeight = 110

// Windows shows one window for each session and step.
type Windows struct {
	App     fyne.App
	Machine *api.Client
	Drafts  *drafts.Store
	Ask     func(dialog.Question)
	// Resolve hands a conflict to the agent, and returns at once.
	Resolve func(service.Resolving)

	forms form.Set
}

// Show opens the window for a step, with a draft of its text. A step with nothing to fill in begins at once.
func (w *Windows) Show(ctx context.Context, s sessions.Session, step service.Step, draft service.Text) {
	f := w.forms.New(w.App, string(s.ID)+string(step), present.StepName(step))
	if f == nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	f.OnClosed, f.ErrorPrefix = cancel, "Failed"
	stats := w.Machine.Stats.Get()[s.ID]
	about := plain.Join(present.ShortName(s), present.Position(stats))
	f.Add("Session", form.RowHeight, form.Cell{Object: kit.NewText(about, kit.Font{Size: kit.NameSize}, kit.Ink)})
	verb, fill := addFields(f, step, draft, stats)
	out := newOutput()
	f.Add("Output", outputHeight, form.Cell{Object: out.Container})
	go kit.Follow(ctx, &out.lines, out.show)

	f.Submit = func(done func(error)) {
		r := service.StepRequest{Session: s.ID, Step: step}
		if fill != nil {
			fill(&r)
		}
		f.SetMessage("Working…", kit.Muted)
		out.lines.Set(nil)
		kit.InBackground(func() func() {
			var warnings []string
			result, err := service.AwaitStep(api.TakeStep.Watch(ctx, w.Machine, r), func(line string) {
				out.add(line)
				if warning, ok := strings.CutPrefix(line, git.WarningPrefix); ok {
					warnings = append(warnings, plain.Sentence(plain.Line(warning, longestMessage)))
				}
			})
			return func() {
				switch {
				case result.Conflict != nil && s.Can().Prompt:
					f.Window.Close()
					w.offerToResolve(s, *result.Conflict)
				case err != nil && f.Closed():
					w.tell(present.StepName(step)+" did not finish", plain.Sentence(plain.Line(err.Error(), longestMessage)))
				case err == nil && len(warnings) > 0:
					w.tell(present.StepName(step)+" has finished", strings.Join(warnings, "\n"))
				}
				done(err)
			}
		})
	}
	if fill == nil {
		f.Show(verb, "Esc cancels")
		f.Confirm()
		return
	}
	f.Keep(w.Drafts, drafts.Key{Form: string(step), Session: string(s.ID)})
	f.ExtraButton = kit.NewButton("Discard the text", f.ExtraButton.OnClick) // "Discard" alone could be taken to mean the changes
	f.Show(verb, kit.ChordLabel(fyne.KeyS)+" confirms · Esc keeps it for later")
}

// addFields returns the label of the form's button, and a function that reads the fields, if there are any.
func addFields(f *form.Form, step service.Step, draft service.Text, stats service.Stats) (verb string, fill func(*service.StepRequest)) {
	explain := func(effect string) {
		ink := kit.Muted
		if stats.Check.State == evidence.Failed {
			ink = kit.Failed
		}
		if check := present.ExplainCheck(stats); check != "" {
			effect = check + ". " + effect
		}
		f.SetMessage(effect, ink)
	}
	text := func(title, body string) func() service.Text {
		first, rest := f.Field(title, draft.Title, ""), f.Paragraph(body, "Optional", paragraphHeight)
		rest.SetText(draft.Body[:min(len(draft.Body), form.MaxText)])
		return func() service.Text { return service.Text{Title: strings.TrimSpace(first.Text), Body: rest.Text} }
	}
	switch step {
	case service.StepCommit:
		read := text("Summary", "Description")
		explain("This commits every change, new files included.")
		return "Commit", func(r *service.StepRequest) { r.Text = read() }
	case service.StepCreatePull:
		read, state := text("Title", "Description"), f.Choice("Open it as", []string{"Ready for review", "A draft"}, 0)
		explain("This pushes the branch first.")
		return "Create", func(r *service.StepRequest) { r.Text, r.Draft = read(), state.Chosen() == 1 }
	case service.StepLand:
		method := f.Choice("Method", []string{"Merge, keeping its commits", "Squash into one commit"}, 0)
		read := text("Squash summary", "Squash details")
		explain("This merges the branch into your local " + cmp.Or(stats.Position.Base, "base") + ", and pushes nothing.")
		return "Land", func(r *service.StepRequest) { r.Text, r.Squash = read(), method.Chosen() == 1 }
	default:
		return "Try again", nil
	}
}

const longestMessage = 600

func (w *Windows) tell(heading, detail string) {
	w.Ask(dialog.Question{Title: "Perch", Heading: heading, Detail: detail})
}

func (w *Windows) offerToResolve(s sessions.Session, conflict git.ConflictError) {
	w.Ask(dialog.Question{
		Title: "Conflict", Heading: "Ask “" + present.ShortName(s) + "” to resolve the conflict?", Agree: "Ask the agent",
		Detail: plain.Sentence(plain.Line(conflict.Error(), longestMessage)),
		Agreed: func() { w.Resolve(service.Resolving{Session: s.ID, Conflict: conflict}) },
	})
}
