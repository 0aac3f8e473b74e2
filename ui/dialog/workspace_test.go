package dialog

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/internal/tool/gh"
	"perch/sessions/agent"
	"perch/ui/kit"
)

func press(w fyne.Window, keys ...fyne.KeyName) {
	for _, key := range keys {
		if key == fyne.KeyTab {
			w.Canvas().FocusNext()
		} else {
			w.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
	}
}

func words(message *fyne.Container) string {
	var lines []string
	for _, line := range message.Objects {
		lines = append(lines, line.(*kit.Text).String())
	}
	return strings.Join(lines, " ")
}

func TestAWorkspaceIsFilledInByKeysAndKeptIfItIsRefused(t *testing.T) {
	home := t.TempDir()
	editor := NewWorkspaceEditor(test.NewTempApp(t), home, machine(nil))
	var saved []workspace.Workspace
	var done func(error)
	editor.Edit(WorkspaceForm{
		Accounts: func(got func([]gh.Account, error)) { got([]gh.Account{{Login: "ada"}, {Login: "bo"}}, nil) },
		Save:     func(w workspace.Workspace, then func(error)) { saved, done = append(saved, w), then },
	})
	form := editor.open[""]
	w := form.Window
	press(w, fyne.KeyReturn)
	if !strings.Contains(words(form.Message), "needs a folder") {
		t.Errorf("without a folder it says %q", words(form.Message))
	}
	write := func(texts ...string) {
		for _, text := range texts {
			test.Type(w.Canvas().Focused(), text)
			press(w, fyne.KeyTab)
		}
	}
	write("~/my orchard", "果樹園", `--add-dir "a b"`)
	press(w, fyne.KeyRight, fyne.KeyRight, fyne.KeyTab)
	write("Bo", "bo@example.com", "~/key")
	press(w, fyne.KeyReturn, fyne.KeyReturn)
	want := []workspace.Workspace{{
		Name: "果樹園", Dir: filepath.Join(home, "my orchard"), Args: []string{"--add-dir", "a b"},
		Account: gh.Account{Login: "bo", Name: "Bo", Email: "bo@example.com", SSHKey: filepath.Join(home, "key")},
	}}
	if !reflect.DeepEqual(saved, want) {
		t.Fatalf("saved %+v, want %+v", saved, want)
	}
	done(errors.New("the name is taken"))
	if form.Closed() || !strings.Contains(words(form.Message), "is taken") {
		t.Fatalf("after a refusal it says %q", words(form.Message))
	}
	press(w, fyne.KeyReturn)
	done(nil)
	if !form.Closed() {
		t.Error("it stayed open")
	}
}

func TestAnUntouchedFormKeepsAnAccountThatGHHasLost(t *testing.T) {
	editor := NewWorkspaceEditor(test.NewTempApp(t), t.TempDir(), machine(nil))
	before := workspace.Workspace{ID: "o", Name: "Orchard", Dir: t.TempDir(), Account: gh.Account{Host: "git.example.com", Login: "cy", Name: "Cy"}}
	var after workspace.Workspace
	editor.Edit(WorkspaceForm{
		Workspace: before, Save: func(w workspace.Workspace, _ func(error)) { after = w },
		Accounts: func(got func([]gh.Account, error)) { got(nil, errors.New("no gh")) },
	})
	press(editor.open["o"].Window, fyne.KeyReturn)
	if !reflect.DeepEqual(after, before) {
		t.Errorf("saved %+v", after)
	}
}

func TestAWorktreeShowsProgressThenItsFailureAndCanBeCancelled(t *testing.T) {
	home := t.TempDir()
	picker := NewPicker(test.NewTempApp(t), home, machine(func(string) ([]agent.Conversation, error) { return nil, nil }))
	picker.background = func(work func() func()) { work()() }
	var started []service.Start
	var done func(error)
	cancelled := false
	places := Places{Workspaces: []workspace.Workspace{{ID: "o", Dir: home}, {ID: "l", Dir: home}}, Preferred: "l"}
	picker.Pick(places, func(start service.Start, then func(error)) func() {
		started, done = append(started, start), then
		return func() { cancelled = true }
	})
	p := picker.open
	p.typedChord(fyne.KeyB)
	test.Type(p.window.Canvas().Focused(), "pears ")
	press(p.window, fyne.KeyReturn, fyne.KeyReturn)
	if len(started) != 1 || started[0].Workspace != "l" || started[0].Worktree.Branch != "pears" || !strings.HasPrefix(p.status.text, "Fetching") {
		t.Fatalf("started %+v, and says %q", started, p.status.text)
	}
	done(errors.New("the branch is taken"))
	if picker.open != p || !strings.Contains(p.status.text, "is taken") {
		t.Fatalf("after a failure it says %q", p.status.text)
	}
	press(p.window, fyne.KeyReturn, fyne.KeyEscape)
	if len(started) != 2 || !cancelled {
		t.Errorf("started %d times, cancelled %t", len(started), cancelled)
	}
}

func TestTheFolderGoesToTheFormThatAskedLast(t *testing.T) {
	home := t.TempDir()
	editor := NewWorkspaceEditor(test.NewTempApp(t), home, machine(nil))
	editor.browser.background = func(work func() func()) { work()() }
	var dirs []*kit.Field
	for _, id := range []string{"first", "second"} {
		editor.Edit(WorkspaceForm{Workspace: workspace.Workspace{ID: workspace.ID(id)}, Accounts: func(func([]gh.Account, error)) {}})
		dir := editor.open[id].Window.Canvas().Focused().(*kit.Field)
		dir.TypedShortcut(kit.Chord(fyne.KeyO))
		dirs = append(dirs, dir)
	}
	press(editor.browser.open.window, fyne.KeyReturn)
	if first, second := dirs[0].Text, dirs[1].Text; first != "" || second != "~" {
		t.Errorf("the first has %q and the second %q", first, second)
	}
}
