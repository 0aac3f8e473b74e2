package palette

import (
	"context"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/sessions"
	"perch/sessions/search"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/present"
)

// world has three sessions, of which two wait, and notes the commands that the tests give.
type world struct {
	Commands
	list   latest.Value[[]sessions.Session]
	spaces latest.Value[[]workspace.Workspace]
	owners latest.Value[pullowner.Snapshot]
	done   []string
}

func (w *world) Open(id sessions.ID) { w.done = append(w.done, "open "+string(id)) }
func (w *world) NewSession()         { w.done = append(w.done, "new") }

func newPalette(t *testing.T) (*Palette, *world) {
	waiting := func(since int64) status.Snapshot {
		return status.Snapshot{State: status.NeedsInput, Since: time.Unix(since, 0)}
	}
	w := &world{}
	w.list.Set([]sessions.Session{
		{ID: "locks", Name: "Expire stale basket locks", Dir: "/orchard", Status: waiting(20)},
		{ID: "prices", Name: "Round prices", Dir: "/cellar"},
		{ID: "ledger", Name: "帳簿を説明する", Dir: "/orchard", Status: waiting(10)},
	})
	w.spaces.Set([]workspace.Workspace{{ID: "w", Name: "lantern"}})
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	w.owners.Set(pullowner.Snapshot{Pulls: []pullowner.Pull{{Ref: pullowner.Ref{Number: 418}, Session: "prices"}}})
	state := api.Unconnected().State
	state.Sessions, state.Workspaces, state.PullOwners = &w.list, &w.spaces, &w.owners
	sessionTable := func(id sessions.ID) kit.Commands {
		return kit.Commands{{Label: "Close session", Chords: kit.On(CloseKey), Disabled: id == "", Run: func() { w.done = append(w.done, "close "+string(id)) }}}
	}
	// Fyne's test driver would draw a result on the search's own goroutine, so none comes.
	machine := api.Unconnected()
	api.Search.Handle(machine, func(ctx context.Context, _ search.Query) iter.Seq[search.Results] {
		return func(func(search.Results) bool) { <-ctx.Done() }
	})
	return &Palette{App: app, State: state, Machine: machine, Commands: w, SessionTable: sessionTable, Perch: &latest.Value[present.App]{}}, w
}

func TestSearchPutsTheBestMatchFirst(t *testing.T) {
	p, _ := newPalette(t)
	for query, want := range map[string]string{
		"":             "Expire stale basket locks",
		"rndpr":        "Round prices",
		"locks expire": "Expire stale basket locks",
		"SET":          "Settings…",
		"cellar":       "Round prices",
		"説明":           "帳簿を説明する",
		"new lan":      "New session in lantern…",
		"#418":         "Round prices",
	} {
		if found := p.search(Origin{}, query); len(found) == 0 || found[0].Label != want {
			t.Errorf("%q finds %v, want %q first", query, found[:min(len(found), 1)], want)
		}
	}
	for _, query := range []string{"zzzz", "#7", "round\x00zz", strings.Repeat("e", 1<<20)} {
		if found := p.search(Origin{}, query); len(found) > 0 {
			t.Errorf("%.20q finds %q", query, found[0].Label)
		}
	}
}

func TestShortcuts(t *testing.T) {
	for name, c := range map[string]struct {
		from Origin
		key  fyne.KeyName
		want string
	}{
		"the nth session":              {Origin{}, fyne.Key2, "open prices"},
		"the nth of a deck":            {Origin{Numbered: []sessions.ID{"ledger"}}, fyne.Key1, "open ledger"},
		"a spare digit":                {Origin{}, fyne.Key9, ""},
		"the longest wait":             {Origin{Session: "prices"}, fyne.KeyJ, "open ledger"},
		"the wait after this one":      {Origin{Session: "ledger"}, fyne.KeyJ, "open locks"},
		"closing this session":         {Origin{Session: "prices"}, CloseKey, "close prices"},
		"closing with none":            {Origin{}, CloseKey, ""},
		"a new session":                {Origin{}, NewKey, "new"},
		"a window's own takes the key": {Origin{Own: kit.Commands{{Chords: kit.On(NewKey), Disabled: true}}}, NewKey, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p, w := newPalette(t)
			if taken := p.Table(c.from).Press(kit.Chord(c.key)); !taken || strings.Join(w.done, ",") != c.want {
				t.Errorf("taken: %v, did %q, want %q", taken, w.done, c.want)
			}
		})
	}
}

func TestThePaletteRunsTheMarkedLineAndGivesTheKeyboardBack(t *testing.T) {
	p, w := newPalette(t)
	under := kit.NewField("")
	window := test.NewTempWindow(t, under)
	window.Resize(fyne.NewSize(420, 200))
	c := window.Canvas()
	c.Focus(under)
	press := func(keys ...fyne.KeyName) {
		for _, key := range keys {
			c.Focused().TypedKey(&fyne.KeyEvent{Name: key})
		}
	}

	p.Show(Origin{Canvas: c})
	test.Type(c.Focused(), "zzzz")
	press(fyne.KeyDown, fyne.KeyReturn, fyne.KeyEscape)
	p.Show(Origin{Canvas: c})
	test.Type(c.Focused(), "orchard")
	press(fyne.KeyDown, fyne.KeyReturn)
	if want := []string{"open ledger"}; !slices.Equal(w.done, want) || c.Focused() != under {
		t.Errorf("did %q, want %q; the keyboard is with %T", w.done, want, c.Focused())
	}
}

func TestAWindowsOwnCommandReplacesOneWithItsLabel(t *testing.T) {
	p, _ := newPalette(t)
	from := Origin{Own: kit.Commands{{Label: "Add workspace…", Detail: "own"}}}
	found := slices.DeleteFunc(p.Table(from), func(c kit.Command) bool { return c.Label != "Add workspace…" })
	if len(found) != 1 || found[0].Detail != "own" {
		t.Errorf("got %+v", found)
	}
}
