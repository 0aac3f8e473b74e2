package board

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/internal/base/latest"
	"perch/internal/feature/board"
	"perch/internal/feature/drafts"
	"perch/internal/feature/github/pullowner"
	"perch/internal/feature/workspace"
	"perch/persist"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/form"
	"perch/ui/hub"
	"perch/ui/kit"
	"perch/ui/popup"
)

// A rig is the Board tab on real folders of cards. It stands in for the hub and the actions.
type rig struct {
	testing.TB
	hub.Host
	shared *Shared
	tab    *tab
	window fyne.Window
	queue  chan func()

	spaces   latest.Value[[]workspace.Workspace]
	store    *board.Store
	written  latest.Value[struct{}]
	sessions latest.Value[[]sessions.Session]
	closed   latest.Value[[]sessions.Session]
	links    latest.Value[board.Links]
	owners   latest.Value[pullowner.Snapshot]
	chosen   workspace.ID
	watchers atomic.Int32

	// refusal, if set, is the answer to every change.
	refusal error
	did     []string
	asked   dialog.Question
	menu    []popup.Item
	issues  *issues
}

// queued makes the test's goroutine the UI thread.
type (
	queuedApp struct {
		fyne.App
		queuedDriver
	}
	queuedDriver struct {
		fyne.Driver
		queue chan func()
	}
)

func (a queuedApp) Driver() fyne.Driver                 { return a.queuedDriver }
func (d queuedDriver) DoFromGoroutine(f func(), _ bool) { d.queue <- f }

func newRig(t testing.TB, app fyne.App) *rig {
	home := t.TempDir()
	r := &rig{TB: t, queue: make(chan func(), 1000), store: board.NewStore(persist.Home{Config: home, State: home}), chosen: "orchard"}
	fyne.SetCurrentApp(queuedApp{app, queuedDriver{app.Driver(), r.queue}})
	r.spaces.Set([]workspace.Workspace{{ID: "cellar", Name: "cellar", Dir: t.TempDir()}, {ID: "orchard", Name: "orchard", Dir: t.TempDir()}})
	m := api.Unconnected()
	m.Workspaces, m.BoardLocations, m.Sessions, m.Closed, m.CardLinks, m.PullOwners = &r.spaces, r.store.Locations(), &r.sessions, &r.closed, &r.links, &r.owners
	api.WatchBoard.Handle(m, r.WatchBoard)
	r.shared = &Shared{App: app, Machine: m, Commands: r, Home: home, Now: time.Now, Drafts: &drafts.Store{}}
	return r
}

func themedApp(t testing.TB) fyne.App {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(kit.Theme{})
	return app
}

// open shows the tab.
func (r *rig) open() {
	r.tab = r.shared.Tab(func(hub.Host) hub.Screen {
		r.issues = &issues{content: &fyne.Container{}}
		return r.issues
	})(r).(*tab)
	r.window = r.shared.App.NewWindow("hub")
	r.window.SetPadded(false)
	r.window.SetContent(r.tab.Content())
	r.window.Resize(fyne.NewSize(1240, 776))
	r.Update()
	r.tab.SetInSight(true)
}

// withBoard runs a test on a fake clock, with a card in orchard's first step for each title.
func withBoard(t *testing.T, titles []string, body func(*rig)) {
	app := themedApp(t)
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, app)
		defer fyne.SetCurrentApp(app)
		for _, title := range titles {
			r.put(title, "")
		}
		r.open()
		r.settle()
		defer r.settle()
		defer r.tab.Close()
		body(r)
	})
}

// settle lets a second pass.
func (r *rig) settle() {
	for range 5 {
		time.Sleep(200 * time.Millisecond)
		for synctest.Wait(); len(r.queue) > 0; synctest.Wait() {
			(<-r.queue)()
		}
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) want(what, got, want string) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (r *rig) dirOf(id workspace.ID) string {
	spaces := r.spaces.Get()
	return spaces[slices.IndexFunc(spaces, func(w workspace.Workspace) bool { return w.ID == id })].Dir
}

func (r *rig) board(id workspace.ID) board.Board { return r.shared.place(id).In(r.dirOf(id)) }

func (r *rig) file(name, text string) {
	dir := r.board("orchard").Dir
	r.must(os.MkdirAll(dir, 0o700))
	r.must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

// put writes a card as an editor would. Its name is its id and its title.
func (r *rig) put(name, frontMatter string, body ...string) {
	r.file(name+".md", "---\ntitle: "+name+"\n"+frontMatter+"\n---\n"+strings.Join(body, "\n"))
}

// onDisk lists a workspace's cards.
func (r *rig) onDisk(id workspace.ID) string {
	var cards []string
	for _, c := range r.board(id).Read().Cards {
		cards = append(cards, strings.TrimSpace(fmt.Sprint(c.Title, ":", c.Kind, ":", c.Step, " ", strings.TrimSpace(c.Body))))
	}
	return strings.Join(cards, ", ")
}

// wantShown has the titles on view, column by column, with a star on the current one.
func (r *rig) wantShown(want string) {
	r.Helper()
	s := r.tab.cards
	columns := make([]string, s.columns.count)
	for column := range columns {
		var titles []string
		for row := 0; s.columns.lists[column].Row(row) != nil; row++ {
			titles = append(titles, s.columns.lists[column].Row(row).Card().Title+when(s.position == position{column, row}, "*"))
		}
		columns[column] = strings.Join(titles, " ")
	}
	r.want("the columns", strings.Join(columns, "|"), want)
}

func (r *rig) wantDid(want string) {
	r.Helper()
	r.want("the commands", strings.Join(r.did, "; "), want)
	r.did = nil
}

func (r *rig) keys(keys ...fyne.KeyName) {
	for _, key := range keys {
		r.tab.TypedKey(key)
	}
}

func (r *rig) run(label string) {
	r.Helper()
	table := r.tab.Commands().Enabled()
	i := slices.IndexFunc(table, func(c kit.Command) bool { return c.Label == label })
	if i < 0 {
		r.Fatalf("there is no command %q", label)
	}
	table[i].Run()
}

// A sheet is an open form.
type sheet struct{ *form.Form }

func (r *rig) form(title string) sheet {
	r.Helper()
	for _, f := range r.shared.forms {
		if f.Window.Title() == title {
			return sheet{f}
		}
	}
	r.Fatalf("there is no form %q", title)
	return sheet{}
}

func (f sheet) focused() fyne.Focusable { return f.Window.Canvas().Focused() }
func (f sheet) text() string            { return f.focused().(*kit.Field).Text }
func (f sheet) key(key fyne.KeyName)    { f.focused().TypedKey(&fyne.KeyEvent{Name: key}) }
func (f sheet) chord(key fyne.KeyName)  { f.focused().(*kit.Field).TypedShortcut(kit.Chord(key)) }
func (f sheet) says() string            { return words(f.Message) }

// fill types text, in which a tab moves on and an arrow chooses the next option.
func (f sheet) fill(text string) {
	for _, r := range text {
		switch r {
		case '\t':
			f.Window.Canvas().FocusNext()
		case '→':
			f.key(fyne.KeyRight)
		default:
			f.focused().TypedRune(r)
		}
	}
}

func words(c *fyne.Container) string {
	var lines []string
	for _, o := range c.Objects {
		if text, has := o.(fmt.Stringer); has {
			lines = append(lines, text.String())
		} else if inner, nests := o.(*fyne.Container); nests {
			lines = append(lines, words(inner))
		}
	}
	return strings.Join(lines, " ")
}

// issues stands in for the screen of GitHub issues.
type issues struct {
	hub.Screen
	content   *fyne.Container
	workspace workspace.ID
	inSight   bool
	typed     fyne.KeyName
}

func (s *issues) Content() fyne.CanvasObject    { return s.content }
func (*issues) Tools() []fyne.CanvasObject      { return nil }
func (*issues) Commands() kit.Commands          { return nil }
func (s *issues) ShowWorkspace(id workspace.ID) { s.workspace = id }
func (s *issues) SetInSight(inSight bool)       { s.inSight = inSight }
func (s *issues) TypedKey(key fyne.KeyName)     { s.typed = key }
func (*issues) Close()                          {}
