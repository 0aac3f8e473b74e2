// Package prompts shows the saved prompts: the hub's screen, the palette's entries,
// and the forms that write and start one. It is for the UI thread only.
package prompts

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"perch/internal/base/latest"
	"perch/internal/base/qualified"
	"perch/internal/feature/drafts"
	"perch/internal/feature/machine"
	"perch/internal/feature/prompts"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/form"
	"perch/ui/glyph"
	"perch/ui/kit"
	"perch/ui/present"
)

// Commands are what the user can ask for. Each returns at once, and calls back on the UI thread.
type Commands interface {
	Open(sessions.ID)
	LocalTime(got func(time.Time))
	SavePrompt(p prompts.Prompt, done func(error))
	// StartPrompt shows a failure itself if done is nil.
	StartPrompt(start service.PromptStart, done func(error))
	RunNow(prompts.ID)
	PausePrompt(id prompts.ID, paused bool)
	RemovePrompt(prompts.Prompt)
}

// Shared is the prompt state that all windows share.
type Shared struct {
	App      fyne.App
	State    *service.State
	Settings latest.Reader[settings.Settings]
	Commands Commands
	// Home is the user's folder.
	Home   string
	Now    func() time.Time
	Drafts *drafts.Store

	list  latest.Value[[]present.Prompt]
	forms form.Set // by title
}

func (d *Shared) newForm(title string) *form.Form { return d.forms.New(d.App, title, title) }

// Read keeps List up to date until ctx ends. It is the one method that is not for the UI thread.
func (d *Shared) Read(ctx context.Context) {
	for saved := range d.State.Prompts.Watch(ctx) {
		d.read(saved)
	}
}

func (d *Shared) read(saved []prompts.Prompt) {
	list := make([]present.Prompt, len(saved))
	for i, p := range saved {
		list[i] = present.ReadPrompt(p)
	}
	d.list.Set(list)
}

// List is the prompts.
func (d *Shared) List() latest.Reader[[]present.Prompt] { return &d.list }

func (d *Shared) in(id workspace.ID) []present.Prompt {
	return slices.DeleteFunc(slices.Clone(d.list.Get()), func(p present.Prompt) bool { return !p.OfferedIn(id) })
}

func (d *Shared) starters(list []present.Prompt, id workspace.ID) (table kit.Commands) {
	for _, p := range list {
		shape, verb := d.action(p, id)
		c := kit.Command{Label: p.Name, Detail: "saved prompt", Shape: shape, Ink: kit.Muted, Run: func() { d.run(p, id) }}
		if p.Scheduled() {
			c.Detail += " · run now"
		} else if verb == startWithForm {
			c.Label += "…"
		}
		table = append(table, c)
	}
	return table
}

// Table returns the palette's commands for a workspace, or for all if given none.
func (d *Shared) Table(id workspace.ID) kit.Commands {
	return append(d.starters(d.in(id), id), kit.Command{Label: "New saved prompt…", Run: func() { d.compose(id) }})
}

const startWithForm = "Start…"

// action returns the face of a prompt's button.
func (d *Shared) action(p present.Prompt, in workspace.ID) (glyph.Shape, string) {
	switch {
	case p.Scheduled():
		return glyph.RunNow, "Run now"
	case len(p.Fields) > 0 || len(d.places(p, in)) > 1:
		return glyph.Play, startWithForm
	}
	return glyph.Play, "Start"
}

func (d *Shared) run(p present.Prompt, in workspace.ID) {
	switch _, verb := d.action(p, in); {
	case p.Scheduled():
		d.Commands.RunNow(p.ID)
	case verb == startWithForm:
		d.ask(p, d.places(p, in))
	default:
		d.Commands.StartPrompt(d.places(p, in)[0].start, nil)
	}
}

// A place is somewhere that a prompt could start.
type place struct {
	name  string
	start service.PromptStart
}

// places returns at least one, all on the machine that has the prompt.
func (d *Shared) places(p present.Prompt, in workspace.ID) (places []place) {
	if p.Workspace != "" || in != "" {
		return []place{{start: service.PromptStart{Prompt: p.ID, Workspace: string(in)}}}
	}
	on := qualified.Machine(p.ID)
	spaces := slices.DeleteFunc(slices.Clone(d.State.Workspaces.Get()), func(w workspace.Workspace) bool { return qualified.Machine(w.ID) != on })
	for _, w := range spaces {
		places = append(places, place{w.Name, service.PromptStart{Prompt: p.ID, Workspace: string(w.ID)}})
	}
	dirs, home := d.Settings.Get().RecentFolders, d.Home
	if on != "" {
		other, _ := machine.Find(d.State.Machines.Get(), on) // if it has gone, the start says so
		dirs, home = nil, other.Home
	}
	if len(spaces)+len(dirs) == 0 {
		dirs = []string{home}
	}
	for _, dir := range dirs {
		if _, err := workspace.Find(spaces, dir); err != nil {
			places = append(places, place{present.Folder(dir, home), service.PromptStart{Prompt: p.ID, Dir: dir}})
		}
	}
	return places
}
