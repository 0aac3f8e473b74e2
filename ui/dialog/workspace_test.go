package dialog

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/feature/workspace"
	"perch/internal/tool/gh"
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
	editor := newEditor(t, home)
	var saved []workspace.Workspace
	var done func(error)
	editor.Edit(WorkspaceForm{
		Accounts: func(_ string, got func([]gh.Account, error)) { got([]gh.Account{{Login: "ada"}, {Login: "bo"}}, nil) },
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
	write("~/my orchard", "果樹園", "npm ci ", "npm start", "npm test", "make clean", "~/trees")
	press(w, fyne.KeyRight, fyne.KeyRight, fyne.KeyTab)
	write(`--add-dir "a b"`)
	press(w, fyne.KeyRight, fyne.KeyRight, fyne.KeyTab)
	write("Bo", "bo@example.com", "~/key")
	press(w, fyne.KeyReturn, fyne.KeyReturn)
	want := []workspace.Workspace{{
		Name: "果樹園", Dir: filepath.Join(home, "my orchard"), Agent: "codex", Args: []string{"--add-dir", "a b"},
		Commands: workspace.Commands{Setup: "npm ci", Run: "npm start", Check: "npm test", Teardown: "make clean"}, WorktreeDir: filepath.Join(home, "trees"),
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
	editor := newEditor(t, t.TempDir())
	before := workspace.Workspace{ID: "o", Name: "Orchard", Dir: t.TempDir(), Account: gh.Account{Host: "git.example.com", Login: "cy", Name: "Cy"}}
	var after workspace.Workspace
	editor.Edit(WorkspaceForm{
		Workspace: before, Save: func(w workspace.Workspace, _ func(error)) { after = w },
		Accounts: func(_ string, got func([]gh.Account, error)) { got(nil, errors.New("no gh")) },
	})
	press(editor.open["o"].Window, fyne.KeyReturn)
	if !reflect.DeepEqual(after, before) {
		t.Errorf("saved %+v", after)
	}
}

func TestASuggestionIsSavedOnlyOnceItIsSeenWholeAndAccepted(t *testing.T) {
	dir := t.TempDir()
	const manifest = `{"scripts": {"setup": "npm ci", "run": "npm start\ntouch hidden", "archive": "make clean"}}`
	if err := os.WriteFile(filepath.Join(dir, "conductor.json"), []byte(manifest), 0o600); err != nil {
		t.Fatal(err)
	}
	editor := newEditor(t, dir)
	var saved workspace.Commands
	var asked []Question
	editor.Edit(WorkspaceForm{
		Workspace: workspace.Workspace{Dir: dir, Commands: workspace.Commands{Teardown: "true"}},
		Accounts:  func(string, func([]gh.Account, error)) {}, Ask: func(q Question) { asked = append(asked, q) },
		Save: func(w workspace.Workspace, done func(error)) {
			saved = w.Commands
			done(errors.New("stay open"))
		},
	})
	w := editor.open[""].Window
	expect := func(when string, want workspace.Commands) {
		t.Helper()
		if press(w, fyne.KeyReturn); saved != want {
			t.Errorf("%s it saves %+v", when, saved)
		}
	}
	expect("untouched,", workspace.Commands{Teardown: "true"})
	w.Canvas().Focused().(*kit.Field).TypedShortcut(kit.Chord(fyne.KeyY))
	expect("with the suggestions,", workspace.Commands{Setup: "npm ci", Teardown: "true"})
	if len(asked) != 1 || asked[0].Detail != "npm start\ntouch hidden" {
		t.Fatalf("asked %+v", asked)
	}
	asked[0].Agreed()
	expect("after the question", workspace.Commands{Setup: "npm ci", Run: "npm start\ntouch hidden", Teardown: "true"})
}

func TestTheFolderGoesToTheFormThatAskedLast(t *testing.T) {
	home := t.TempDir()
	editor := newEditor(t, home)
	var dirs []*kit.Field
	for _, id := range []string{"first", "second"} {
		editor.Edit(WorkspaceForm{Workspace: workspace.Workspace{ID: workspace.ID(id)}, Accounts: func(string, func([]gh.Account, error)) {}})
		dir := editor.open[id].Window.Canvas().Focused().(*kit.Field)
		dir.TypedShortcut(kit.Chord(fyne.KeyO))
		dirs = append(dirs, dir)
	}
	press(editor.browser.open.window, fyne.KeyReturn)
	if first, second := dirs[0].Text, dirs[1].Text; first != "" || second != "~" {
		t.Errorf("the first has %q and the second %q", first, second)
	}
}
