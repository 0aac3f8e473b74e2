package preferences

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/base/latest"
	"perch/internal/feature/settings"
	"perch/persist"
	"perch/ui/kit"
	"perch/ui/present"
)

// A fixture is the open form over a real store.
type fixture struct {
	*testing.T
	*form
	store *settings.Store
	fault latest.Value[error]
	done  []string
}

type commands struct {
	present.AppCommands
	f *fixture
}

func (c commands) SetStartAtLogin(bool) { c.f.done = append(c.f.done, "login") }
func (c commands) CheckForUpdate()      { c.f.done = append(c.f.done, "update") }
func (c commands) SignIn()              { c.f.done = append(c.f.done, "sign in") }

func (c commands) ChangeSettings(change func(*settings.Settings), done func(error)) {
	done(c.f.store.Update(change))
}

func (commands) CheckFont(family string, done func(error)) {
	if family == "Missing" {
		done(errors.New("it is not installed"))
	} else {
		done(nil)
	}
}

func open(t *testing.T) *fixture {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	f := &fixture{T: t, store: settings.NewStore(persist.Home{Config: t.TempDir()})}
	f.form = newForm(Config{
		App: app, Commands: commands{f: f}, Settings: f.store.Current(), Perch: &latest.Value[present.App]{}, HotkeyErr: &f.fault,
		CardHotkeyErr: &latest.Value[error]{},
	})
	f.window.Resize(fyne.NewSize(width, height))
	f.focus(0)
	return f
}

func (f *fixture) key(name fyne.KeyName) {
	f.window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: name})
}

// tabTo reaches a row by the keyboard alone.
func (f *fixture) tabTo(label string) *row {
	for range f.rows {
		if r := f.rows[f.current]; r.label.String() == label {
			return r
		}
		f.key(fyne.KeyTab)
	}
	f.Fatalf("Tab never reaches %q", label)
	return nil
}

func (f *fixture) fill(label, text string) *row {
	r := f.tabTo(label)
	r.keyboard.(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutSelectAll{})
	test.Type(r.keyboard, text)
	return r
}

func TestEverySettingCanBeChangedByKeyboard(t *testing.T) {
	f := open(t)
	f.fill("Hotkey", " Alt+F9 ")
	f.fill("Quick add hotkey", "Alt+F8")
	f.fill("Sleep after", "45m")
	f.fill("Hold scheduled runs past", "75%")
	f.fill("Font", "Orchard Mono")
	f.fill("Font size", "14,5")
	for _, r := range f.rows {
		if r.keyboard == r {
			f.tabTo(r.label.String())
			f.key(fyne.KeySpace)
		}
	}
	f.fill("Scrollback", "500")
	f.key(fyne.KeyEscape)

	want := settings.Settings{
		Sidebar: settings.Sidebar{Dock: settings.DockRight, Compact: true, Folded: true, Hidden: true},
		Pill:    settings.Pill{Hidden: true}, Hotkey: "Alt+F9", CardHotkey: "Alt+F8", DoNotDisturb: true, SleepAfter: "45m",
		HideOutsideSessions: true, ScheduleLimitPercent: 75,
		Terminal: settings.Terminal{Font: "Orchard Mono", FontSize: 14.5, Scrollback: 500, OwnWindows: true},
	}
	if got := f.Settings.Get(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if want := []string{"login", "sign in", "update"}; !slices.Equal(f.done, want) {
		t.Errorf("did %q, want %q", f.done, want)
	}
}

func TestABadValueChangesNothingAndIsExplained(t *testing.T) {
	for _, c := range []struct{ label, text, fault string }{
		{"Hotkey", "P", "without Ctrl"},
		{"Font", "Missing", "not installed"},
		{"Font size", "99", "from 6 to 48"},
		{"Font size", "NaN", "must be a number"},
		{"Scrollback", "-1", "from 0 to 100000"},
		{"Scrollback", "lots", "whole number"},
	} {
		t.Run(c.label+" "+c.text, func(t *testing.T) {
			f := open(t)
			r := f.fill(c.label, c.text)
			f.key(fyne.KeyReturn)
			if !strings.Contains(r.noted.text, c.fault) || !reflect.DeepEqual(f.Settings.Get(), settings.Default()) {
				t.Errorf("the row says %q, and the settings are %+v", r.noted.text, f.Settings.Get())
			}
		})
	}
}

func TestChangesFromElsewhereShowAndSpareWhatIsBeingTyped(t *testing.T) {
	f := open(t)
	size, hotkey, lines := f.tabTo("Font size"), f.tabTo("Hotkey"), f.fill("Scrollback", "7")
	f.fault.Set(errors.New("another program has it"))
	if err := f.store.Update(func(s *settings.Settings) { s.Terminal.FontSize, s.Terminal.Scrollback = 20, 30 }); err != nil {
		t.Fatal(err)
	}
	f.update()
	got := []string{size.keyboard.(*entryField).Text, lines.keyboard.(*entryField).Text, hotkey.noted.text}
	if want := []string{"20", "7", "Saved, but another program has it."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAdviceIsNoErrorAndItsCommandCanBeCopied(t *testing.T) {
	f := open(t)
	hotkey := f.tabTo("Hotkey")
	f.fault.Set(Advice{Text: "Bind it to:", Command: "/bin/perch hotkey focus"})
	f.update()
	parts := hotkey.advice.panel.Objects
	parts[len(parts)-1].(*kit.Button).Tapped(nil)
	if copied := fyne.CurrentApp().Clipboard().Content(); copied != "/bin/perch hotkey focus" || hotkey.noted.text != hotkey.help {
		t.Errorf("the row says %q, and copied %q", hotkey.noted.text, copied)
	}
}
