package dialog

import (
	"errors"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"perch/internal/github"
	"perch/internal/workspace"
	"perch/ui/kit"
	"perch/ui/native"
	"perch/ui/present"
)

const (
	formWidth             = 496
	labelWidth            = 128
	fieldHeight, fieldGap = 32, 8
)

// WorkspaceForm is a workspace to fill in. Its functions return at once, and call back on the UI thread.
type WorkspaceForm struct {
	// Workspace has no ID if it is new.
	Workspace workspace.Workspace
	// Recent are the folders to offer first when browsing.
	Recent   []string
	Accounts func(got func([]github.Account, error))
	Save     func(w workspace.Workspace, done func(error))
}

// WorkspaceEditor shows workspace forms, each in a window of its own.
type WorkspaceEditor struct {
	app     fyne.App
	folders folders
	browser *Picker
	open    map[workspace.ID]*workspaceWindow
}

// NewWorkspaceEditor returns an editor that reads paths from the user's home folder.
func NewWorkspaceEditor(app fyne.App, home string) *WorkspaceEditor {
	return &WorkspaceEditor{app, folders{home: home}, NewPicker(app, home, nil), map[workspace.ID]*workspaceWindow{}}
}

// Edit shows a form, or raises the one that is showing for that workspace.
func (e *WorkspaceEditor) Edit(form WorkspaceForm) {
	id := form.Workspace.ID
	if earlier := e.open[id]; earlier != nil {
		native.Raise(earlier.window)
		return
	}
	w := newWorkspaceWindow(e, form)
	e.open[id] = w
	native.OnClosed(w.window, func() { delete(e.open, id) })
	w.window.SetFixedSize(true)
	show(w.window, w.content, w.size())
	w.window.Canvas().Focus(w.dir)
	form.Accounts(w.gotAccounts)
}

type workspaceWindow struct {
	editor *WorkspaceEditor
	form   WorkspaceForm
	saving bool
	// fieldsEnd is where the room for the message begins.
	fieldsEnd float32

	window  fyne.Window
	content *fyne.Container
	message *message
	account *accountPicker

	dir, name, args, author, email, key *kit.Field
}

func newWorkspaceWindow(e *WorkspaceEditor, form WorkspaceForm) *workspaceWindow {
	saved := form.Workspace
	title, agree := "Edit workspace", "Save"
	if saved.ID == "" {
		title, agree = "Add workspace", "Add"
	}
	w := &workspaceWindow{editor: e, form: form, window: e.app.NewWindow(title), message: newMessage()}
	w.dir = w.field(e.folders.written(saved.Dir), "Such as ~/code/orchard")
	w.name = w.field(saved.Name, "The folder’s name")
	w.args = w.field(present.JoinWords(saved.Args), "For each new session, such as --model opus")
	w.author = w.field(saved.Account.Name, "The account’s login")
	w.email = w.field(saved.Account.Email, "The account’s no-reply address")
	w.key = w.field(e.folders.written(saved.Account.SSHKey), "None: push over HTTPS")
	w.account = newAccountPicker(saved.Account, w.followAccount, w.typedKey)
	w.window.Canvas().SetOnTypedKey(func(e *fyne.KeyEvent) { w.typedKey(e.Name) })
	w.message.set("Looking for gh’s accounts…", kit.Muted)
	w.layOut(title, agree)
	w.followAccount()
	return w
}

func (w *workspaceWindow) field(text, placeholder string) *kit.Field {
	f := kit.NewField(placeholder)
	f.Replace(text)
	f.OnKey, f.PassesTab = w.typedKey, true
	f.OnChord = func(key fyne.KeyName) {
		if key == fyne.KeyO {
			w.browse()
		}
	}
	return f
}

func (w *workspaceWindow) layOut(title, agree string) {
	column := kit.Column{X: margin, Y: margin - 2, Width: formWidth - 2*margin}
	column.Add(title, kit.Font{Size: 15, Bold: true}, kit.Ink, 12)
	row := func(label string, o fyne.CanvasObject) {
		caption := kit.NewText(label, kit.Font{Size: kit.NameSize}, kit.Muted)
		kit.Put(caption, margin, column.Y, labelWidth, fieldHeight)
		kit.Put(o, margin+labelWidth, column.Y, column.Width-labelWidth, fieldHeight)
		column.Objects, column.Y = append(column.Objects, caption, o), column.Y+fieldHeight+fieldGap
	}
	browse := kit.NewButton("Browse…", w.browse)
	side := browse.MinSize().Width
	kit.Put(browse, formWidth-margin-side, column.Y, side, fieldHeight)
	row("Folder", w.dir)
	w.dir.Resize(w.dir.Size().SubtractWidthHeight(side+fieldGap, 0))
	row("Name", w.name)
	row("Claude arguments", w.args)
	column.Y += 2
	column.Put(kit.NewBox(kit.Line, 0), 1, fieldGap+2)
	row("GitHub account", w.account.stepper)
	row("Commit name", w.author)
	row("Commit email", w.email)
	row("SSH key", w.key)

	w.fieldsEnd = column.Y
	keys := kit.NewText("Enter saves · Tab moves on · "+kit.ChordLabel(fyne.KeyO)+" browses", kit.Font{Size: kit.ChipSize}, kit.Muted)
	cancel, save := kit.NewButton("Cancel", w.window.Close), kit.NewButton(agree, w.save)
	save.SetPrimary(true)
	w.content = kit.Panel(func(size fyne.Size) {
		foot := size.Height - margin - kit.ButtonHeight
		w.message.placeAbove(foot-10, size.Width-2*margin)
		kit.Put(keys, margin, foot, placeButtons(size, cancel, save)-margin, kit.ButtonHeight)
	}, append(column.Objects, browse, w.message.panel, keys, cancel, save)...)
}

func (w *workspaceWindow) say(text string, ink kit.Token) {
	w.message.set(text, ink)
	w.window.Resize(w.size())
	w.content.Refresh()
}

// size leaves room for two lines of message, so that only a long one moves the buttons.
func (w *workspaceWindow) size() fyne.Size {
	message := max(w.message.wrap(formWidth-2*margin), 2*messageFont().LineHeight())
	return fyne.NewSize(formWidth, w.fieldsEnd+message+10+kit.ButtonHeight+margin)
}

func (w *workspaceWindow) gotAccounts(known []github.Account, err error) {
	switch w.account.offer(known); {
	case !w.isOpen(), w.message.ink == kit.Failed, w.saving:
	case err != nil:
		w.say("gh’s accounts cannot be read: "+err.Error(), kit.Failed)
	case len(known) == 0:
		w.say("gh is logged in to no account. Run gh auth login to have one to choose.", kit.Muted)
	default:
		w.say("With an account, gh, commits and pushes in this workspace’s sessions all act as it.", kit.Muted)
	}
}

// followAccount shuts the fields that mean nothing without an account.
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
	w.editor.browser.Browse(w.form.Recent, func(dir string) {
		if w.isOpen() {
			w.dir.Replace(w.editor.folders.written(dir))
			native.Raise(w.window)
		}
	})
}

func (w *workspaceWindow) isOpen() bool { return w.editor.open[w.form.Workspace.ID] == w }

func (w *workspaceWindow) typedKey(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyReturn, fyne.KeyEnter:
		w.save()
	case fyne.KeyEscape:
		w.window.Close()
	default:
		return false
	}
	return true
}

func (w *workspaceWindow) save() {
	if w.saving {
		return
	}
	filled, err := w.filled()
	if err != nil {
		w.saved(err)
		return
	}
	w.saving = true
	w.say("Saving…", kit.Muted)
	w.form.Save(filled, w.saved)
}

func (w *workspaceWindow) saved(err error) {
	switch w.saving = false; {
	case !w.isOpen():
	case err != nil:
		w.say("Not saved: "+err.Error(), kit.Failed)
	default:
		w.window.Close()
	}
}

func (w *workspaceWindow) filled() (filled workspace.Workspace, err error) {
	filled = workspace.Workspace{ID: w.form.Workspace.ID, Name: strings.TrimSpace(w.name.Text), Dir: w.path(w.dir), Account: w.account.chosen()}
	if filled.Dir == "" {
		return filled, errors.New("a workspace needs a folder")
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
	return filepath.Clean(w.editor.folders.resolve(f.Text))
}
