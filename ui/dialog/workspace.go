package dialog

import (
	"errors"
	"image/color"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"perch/internal/api"
	"perch/internal/base/qualified"
	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
	"perch/ui/form"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

// WorkspaceForm is a workspace to fill in. Its functions return at once, and call back on the UI thread.
type WorkspaceForm struct {
	// Workspace has no ID of its own if it is new, but may have one from qualified.New.
	Workspace workspace.Workspace
	// Recent are the folders to offer first when browsing.
	Recent   []string
	Accounts func(machine string, got func([]gh.Account, error))
	Ask      func(Question)
	Save     func(w workspace.Workspace, done func(error))
}

// WorkspaceEditor shows workspace forms, each in a window of its own.
type WorkspaceEditor struct {
	app     fyne.App
	folders folders
	browser *Picker
	async   kit.Async
	after   kit.After
	open    form.Set // by the workspace's id
}

// NewWorkspaceEditor returns an editor that reads paths from the user's home folder.
func NewWorkspaceEditor(app fyne.App, home string, machine *api.Client) *WorkspaceEditor {
	return &WorkspaceEditor{app: app, folders: folders{home: home, machine: machine}, browser: NewPicker(app, home, machine), async: kit.InBackground}
}

// Edit shows a form, or raises the one that is showing for that workspace.
func (e *WorkspaceEditor) Edit(asked WorkspaceForm) {
	title, verb := "Edit workspace", "Save"
	id, machine := qualified.Split(asked.Workspace.ID)
	if id == "" {
		title, verb = "Add workspace", "Add"
	}
	w := &workspaceWindow{Form: e.open.New(e.app, string(asked.Workspace.ID), title), editor: e, machine: machine, asked: asked, pause: kit.Timer{After: e.after}}
	if w.Form == nil {
		return
	}
	if id == "" {
		w.addMachineRow()
	}
	w.addRows(asked.Workspace)
	w.Bind(fyne.KeyO, w.browse)
	w.Bind(fyne.KeyY, func() { w.accept(w.commands...) })
	w.OnClosed = w.pause.Stop
	w.Submit, w.ErrorPrefix = w.save, "Not saved"
	w.Show(verb, "Enter saves · "+kit.ChordLabel(fyne.KeyO)+" browses · "+kit.ChordLabel(fyne.KeyY)+" uses the suggestions")
	w.Focus(w.dir)
	w.askMachine()
}

// addMachineRow adds none if there is only this machine.
func (w *workspaceWindow) addMachineRow() {
	names := []string{""}
	for _, m := range w.editor.folders.machine.Machines.Get() {
		names = append(names, m.Name)
	}
	if len(names) == 1 {
		return
	}
	choice := w.Choice("Machine", append([]string{"This one"}, names[1:]...), max(slices.Index(names, w.machine), 0))
	choice.OnChanged = func() {
		w.machine = names[choice.Chosen()]
		w.account.forget()
		w.askMachine()
	}
}

// askMachine fills in what the chosen machine offers.
func (w *workspaceWindow) askMachine() {
	w.suggest()
	w.SetMessage("Looking for gh’s accounts…", kit.Muted)
	asked := w.machine
	w.asked.Accounts(asked, func(known []gh.Account, err error) {
		if asked == w.machine {
			w.gotAccounts(known, err)
		}
	})
}

func (w *workspaceWindow) folders() folders { return w.editor.folders.on(w.machine) }

type workspaceWindow struct {
	*form.Form
	editor *WorkspaceEditor
	asked  WorkspaceForm
	// machine is empty for this one.
	machine string
	// submitted says that the message tells how saving went, which matters more than gh's accounts.
	submitted bool

	account                                          *accountPicker
	dir, name, args, author, email, key, worktreeDir *kit.Field
	commands                                         []*commandRow
	agent                                            *kit.Select
	agents                                           present.AgentChoices
	// pause waits for the folder to be typed.
	pause kit.Timer
}

func (w *workspaceWindow) addRows(saved workspace.Workspace) {
	written, browse := w.folders().written, kit.NewButton("Browse…", w.browse)
	w.dir = w.NewField(written(saved.Dir), "Such as ~/code/orchard")
	w.Add("Folder", form.RowHeight, form.Cell{Object: w.dir}, form.Cell{Object: browse, Width: browse.MinSize().Width})
	w.dir.OnChanged = func(string) { w.pause.Start(suggestDelay, w.suggest) }
	w.name = w.Field("Name", strings.TrimSuffix(saved.Name, qualified.New[string](w.machine)), "The folder’s name")
	w.addCommandRows(saved.Commands)
	w.worktreeDir = w.Field("Worktrees go in", written(saved.WorktreeDir), "The folder that holds the repository")
	w.agents = present.NewAgentChoices("Default", saved.Agent)
	w.agent = w.Choice("Agent", w.agents.Labels, w.agents.Saved)
	w.args = w.Field("Its arguments", present.JoinWords(saved.Args), "For each new session, such as --model opus")

	w.account = newAccountPicker(w.Form, saved.Account, w.followAccount)
	w.author = w.accountField("Commit name", saved.Account.Name, "The account’s login")
	w.email = w.accountField("Commit email", saved.Account.Email, "The account’s no-reply address")
	w.key = w.accountField("SSH key", written(saved.Account.SSHKey), "None: push over HTTPS")
	w.followAccount()
}

func (w *workspaceWindow) accountField(label, text, placeholder string) *kit.Field {
	field := w.NewField(text, placeholder)
	w.Add(label, form.RowHeight, form.Cell{Object: container.NewThemeOverride(field, fading{}), Focus: field})
	return field
}

// fading dims a disabled field. Fyne outlines one in the colour of its text, which
// would look like the focus ring.
type fading struct{ kit.Theme }

func (f fading) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if name == theme.ColorNameDisabled {
		name = kit.Border
	}
	return f.Theme.Color(name, variant)
}

func (w *workspaceWindow) gotAccounts(known []gh.Account, err error) {
	w.account.offer(known)
	switch {
	case w.Closed(), w.submitted:
	case err != nil:
		w.SetMessage("A workspace needs no account, and none can be listed: "+err.Error(), kit.Muted)
	case len(known) == 0:
		w.SetMessage("gh is not logged in. Run gh auth login to add an account.", kit.Muted)
	default:
		w.SetMessage("With an account, gh, commits and pushes in this workspace’s sessions all act as it.", kit.Muted)
	}
}

// followAccount disables the fields that mean nothing without an account.
func (w *workspaceWindow) followAccount() {
	for _, f := range []*kit.Field{w.author, w.email, w.key} {
		if w.account.chosen().IsZero() {
			f.Disable()
		} else {
			f.Enable()
		}
	}
}

func (w *workspaceWindow) browse() {
	w.editor.browser.Browse(w.machine, w.asked.Recent, func(dir string) {
		if !w.Closed() {
			w.dir.Replace(w.folders().written(dir))
			native.Raise(w.Window)
		}
	})
}

func (w *workspaceWindow) save(done func(error)) {
	w.submitted = true
	filled, err := w.filled()
	if err != nil {
		done(err)
		return
	}
	w.SetMessage("Saving…", kit.Muted)
	w.asked.Save(filled, done)
}

func (w *workspaceWindow) filled() (filled workspace.Workspace, err error) {
	filled = workspace.Workspace{ID: w.asked.Workspace.ID, Name: strings.TrimSpace(w.name.Text), Dir: w.path(w.dir), Account: w.account.chosen()}
	if id, _ := qualified.Split(filled.ID); id == "" {
		filled.ID = qualified.New[workspace.ID](w.machine)
	}
	if filled.Dir == "" {
		return filled, errors.New("a workspace needs a folder")
	}
	filled.WorktreeDir, filled.Agent = w.path(w.worktreeDir), w.agents.Kinds[w.agent.Chosen()]
	for _, r := range w.commands {
		*r.of(&filled.Commands) = strings.TrimSpace(r.field.Text)
	}
	if a := &filled.Account; !a.IsZero() {
		a.Name, a.Email, a.SSHKey = strings.TrimSpace(w.author.Text), strings.TrimSpace(w.email.Text), w.path(w.key)
	}
	filled.Args, err = present.SplitWords(w.args.Text)
	return filled, err
}

func (w *workspaceWindow) path(f *kit.Field) string {
	if strings.TrimSpace(f.Text) == "" {
		return ""
	}
	return filepath.Clean(w.folders().resolve(f.Text))
}
