package prompts

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/feature/drafts"
	"perch/internal/feature/prompts"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/present"
)

// editor is the form that writes a prompt.
type editor struct {
	*form.Form
	shared *Shared
	saved  prompts.Prompt
	zone   *time.Location

	name, text, args, schedule, literal *kit.Field
	agents                              present.AgentChoices
	workspace, worktree, agent          *kit.Select
	workspaces                          []string // the id behind each option
}

func (d *Shared) compose(in workspace.ID) {
	d.openEditor("New saved prompt", prompts.Prompt{Workspace: string(in)})
}

func (d *Shared) edit(p prompts.Prompt) { d.openEditor("Edit “"+p.Name+"”", p) }

func (d *Shared) openEditor(title string, p prompts.Prompt) {
	e := &editor{Form: d.newForm(title), shared: d, saved: p, zone: time.Local, workspaces: []string{""}}
	if e.Form == nil {
		return
	}
	names := []string{"All workspaces"}
	for _, w := range d.State.Workspaces.Get() {
		names, e.workspaces = append(names, w.Name), append(e.workspaces, string(w.ID))
	}
	e.name = e.Field("Name", p.Name, "Such as Review a pull request")
	e.text = e.Paragraph("Prompt", "What to ask, such as Review pull request {{number}}", 150)
	if len(p.Text) > form.MaxText {
		e.text.SetText("This text is too long to edit here. Change it with perch prompt set --file.")
		e.text.Disable()
	} else {
		e.text.SetText(p.Text)
	}
	e.workspace = e.Choice("Workspace", names, max(slices.Index(e.workspaces, p.Workspace), 0))
	e.worktree = e.Choice("Starts in", []string{"The workspace’s folder", "A fresh worktree each time"}, 0)
	if p.Worktree {
		e.worktree.Choose(1)
	}
	e.agents = present.NewAgentChoices("The workspace’s", p.Agent)
	e.agent = e.Choice("Agent", e.agents.Labels, e.agents.Saved)
	e.args = e.Field("Its arguments", present.JoinWords(p.Args), "After the workspace’s, such as --model opus")
	e.schedule = e.Field("Schedule", p.Schedule, "None, or hourly :15, daily 3:00, weekdays 8:30, Monday 9am, cron")
	e.literal = e.Field("Keep as text", strings.Join(p.Literal, ", "), "Names whose {{name}} is sent as written, such as title, user")

	e.workspace.OnChanged = e.preview
	e.text.OnChanged = func(string) { e.preview() }
	e.schedule.OnChanged, e.literal.OnChanged = e.text.OnChanged, e.text.OnChanged
	e.Submit, e.ErrorPrefix = e.save, "Not saved"
	e.Keep(d.Drafts, drafts.Key{Form: "saved prompt", Subject: string(p.ID)})
	e.Show("Save", kit.ChordLabel(fyne.KeyS)+" saves · with D discards · Esc keeps it for later")
	e.preview()
	d.Commands.LocalTime(func(now time.Time) {
		e.zone = now.Location()
		e.preview()
	})
}

func (e *editor) filled() (p prompts.Prompt, err error) {
	p = e.saved
	p.Name, p.Schedule, p.Workspace, p.Worktree = e.name.Text, e.schedule.Text, e.workspaces[e.workspace.Chosen()], e.worktree.Chosen() == 1
	p.Literal, p.Agent = prompts.SplitNames(e.literal.Text), e.agents.Kinds[e.agent.Chosen()]
	if !e.text.Disabled() {
		p.Text = e.text.Text
	}
	p.Args, err = present.SplitWords(e.args.Text)
	return p, err
}

func (e *editor) preview() {
	filled, _ := e.filled() // the arguments have no part in it
	switch p := present.ReadPrompt(filled); {
	case p.Err != nil:
		e.SetMessage("Cannot be scheduled: "+p.Err.Error()+".", kit.Muted)
	case p.Scheduled():
		e.SetMessage(p.Preview(e.shared.Now().In(e.zone)), kit.Ink)
	case len(p.Fields) > 0:
		e.SetMessage(p.Placeholders(), kit.Ink)
	default:
		e.SetMessage("Each {{name}} in the prompt is asked for at the start, and {{name=default}} gives it a default.", kit.Muted)
	}
}

func (e *editor) save(done func(error)) {
	p, err := e.filled()
	if err != nil {
		done(err)
		return
	}
	for _, listed := range e.shared.list.Get() {
		if listed.ID == p.ID { // it may have been changed since the form opened
			p = service.ChangedPrompt(listed.Prompt, e.saved, p)
		}
	}
	e.shared.Commands.SavePrompt(p, done)
}
