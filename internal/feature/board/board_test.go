package board

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"perch/internal/base/latest"
	"perch/persist"
)

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}

func bring(store *Store, dir string, to Location) error {
	_, err := store.SetLocation("w", dir, to, true)
	return err
}

func steps(b Board) string {
	var all []string
	for _, c := range b.Read().Cards {
		all = append(all, fmt.Sprintf("%s:%s:%s", c.ID, c.Kind, c.Step))
	}
	return strings.Join(all, " ")
}

func TestNoTitleEscapesTheFolder(t *testing.T) {
	b := Location{}.In(t.TempDir())
	for _, title := range []string{"../../evil", "/etc/passwd", `..\..\evil`, "..", "CON", ".hidden", "readme", "a\x00b\nstatus: done", "🍐", strings.Repeat("𠮷", MaxTitle)} {
		c, err := b.Add(Draft{Title: title})
		must(t, err)
		if found, _, err := b.Find(c.ID); err != nil || filepath.Dir(c.Path) != b.Dir || found.Title != c.Title || found.Step != "todo" {
			t.Errorf("%q is %+v, %v", title, found, err)
		}
	}
}

func TestABadDraftNamesTheCauseAndLeavesNothing(t *testing.T) {
	b := Location{}.In(t.TempDir())
	for cause, draft := range map[string]Draft{
		"needs a title": {Title: " \n"}, "at most 300": {Title: strings.Repeat("a", 301)}, "the kinds are task, bug, idea": {Title: "a", Kind: "chore"},
		"at most 1 MB": {Title: "a", Body: strings.Repeat("a", MaxBytes)}, "not UTF-8": {Title: "a", Body: "\xff"},
	} {
		_, err := b.Add(draft)
		wantError(t, err, cause)
	}
	if left, _ := os.ReadDir(b.Dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	unmounted := Location{Folder: filepath.Join(t.TempDir(), "vault")}.In(t.TempDir())
	_, err := unmounted.Add(Draft{Title: "a"})
	wantError(t, err, "does not exist")
	wantError(t, unmounted.Read().Err(), "does not exist")
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	b := boardWith(t, "a.md", "0")
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			for err := ErrChanged; errors.Is(err, ErrChanged); {
				c, _, _ := b.Find("a")
				_, err = b.Edit("a", Edit{Body: new(c.Body + "+"), IfBody: &c.Body})
			}
		})
	}
	writers.Wait()
	if got := content(t, b, "a.md"); got != "0"+strings.Repeat("+", 20)+"\n" {
		t.Errorf("the card is %q", got)
	}
}

func TestACopiedCardGoesByItsFileName(t *testing.T) {
	b := boardWith(t, "pears-k1.md", clean, "pears-k1 copy.md", clean, "x.md", "---\nid: twin\n---", "y.md", "---\nid: Twin\n---")
	_, err := b.Move("K1", "done")
	must(t, err)
	_, err = b.Move("y.md", "doing")
	must(t, err)
	if got := steps(b); got != "pears-k1 copy.md:bug:doing k1:bug:done x.md:task:todo y.md:task:doing" {
		t.Error(got)
	}
	_, err = b.Move("twin", "done")
	wantError(t, err, "name one by its file: x.md, y.md")
}

func TestACardWhoseIdIsLostInTheDamageIsStillNamed(t *testing.T) {
	_, err := boardWith(t, "pears-k1.md", "\x00"+clean).Move("k1", "done")
	wantError(t, err, "pears-k1.md cannot be read")
}

func TestStepsAreMatchedHoweverTheyAreSpelled(t *testing.T) {
	b := boardWith(t, LayoutFile, `{"steps": [{"name": "a"}, {"name": " en\u00a0révision ", "closing": true}]}`, "a.md", "---\nstatus: En-Re\u0301vision\n---")
	if got := steps(b); got != "a:task:en révision" {
		t.Error(got)
	}
}

func TestADamagedLayoutIsShownAndNeverWritten(t *testing.T) {
	for text, problem := range map[string]string{
		"{\n\"steps\": [,]}": "line 2", `{"steps": [{"name": "a"}]}`: "must be a closing one", `{"kinds": []}`: "between 1 and 50 kinds", `{"version": 2}`: "newer Perch",
		`{"steps": [{"name": "To do"}, {"name": "todo", "closing": true}]}`:                                           "the same name",
		`{"steps": [{"name": "a", "working": true}, {"name": "b", "working": true}, {"name": "c", "closing": true}]}`: "only one step",
	} {
		b := boardWith(t, LayoutFile, text, "a.md", clean)
		wantError(t, b.Read().Err(), problem)
		wantError(t, b.ChangeLayout(LayoutChange{Was: DefaultLayout(), Now: DefaultLayout()}), problem)
		_, err := b.Move("k1", "done")
		wantError(t, err, problem)
		if len(b.Read().Cards) != 1 || content(t, b, LayoutFile) != text || content(t, b, "a.md") != clean {
			t.Errorf("%s: the card is not shown, or a file was changed", text)
		}
	}
}

func TestReshapingStrandsNoCard(t *testing.T) {
	const damaged = "---\nstatus: doing\n"
	b := boardWith(t, LayoutFile, byteOrderMark+`{"Kinds": ["task", "bug"], "theirs": 1}`,
		"a.md", clean, "b.md", "names no step", "c.md", "---\nstatus: parked\n---", "d.md", damaged)
	was, err := b.Layout()
	must(t, err)
	change := LayoutChange{Was: was, Now: Layout{Steps: []Step{{Name: "inbox"}, {Name: "To Do"}, {Name: "active", Working: true}, {Name: "done", Closing: true}}, Kinds: []string{"task"}}}
	wantError(t, b.ChangeLayout(change), `the step "doing", which would be gone`)
	change.Steps = map[string]string{"doing": "active"}
	wantError(t, b.ChangeLayout(change), `the kind "bug"`)
	if content(t, b, "a.md") != clean {
		t.Error("a refused change moved a card")
	}
	change.Kinds = map[string]string{"bug": "task"}
	must(t, b.ChangeLayout(change))
	if got := steps(b); got != "k1:task:active b:task:To Do c:task:parked d:task:inbox" || content(t, b, "d.md") != damaged {
		t.Error(got)
	}
	if saved := content(t, b, LayoutFile); !strings.Contains(saved, `"theirs": 1`) || strings.Contains(saved, "bug") {
		t.Error(saved)
	}
	wantError(t, b.ChangeLayout(change), "changed elsewhere")
}

func TestARenamedStepIsNamedInAnySpelling(t *testing.T) {
	b := boardWith(t, "a.md", clean)
	change := LayoutChange{Was: DefaultLayout(), Now: DefaultLayout(), Steps: map[string]string{"Doing": "in-hand"}}
	change.Now.Steps[1] = change.Successor("In hand")
	must(t, b.ChangeLayout(change))
	if got := steps(b); got != "k1:bug:In hand" || change.Now.Working() != "In hand" {
		t.Errorf("%s, on %+v", got, change.Now.Steps)
	}
}

func TestAFileIsNoPlaceForABoard(t *testing.T) {
	card := filepath.Join(boardWith(t, "a.md", clean).Dir, "a.md")
	wantError(t, bring(NewStore(persist.HomeAt(t.TempDir())), t.TempDir(), Location{Folder: card}), "is not a folder")
}

func TestCardsAreBroughtAlongWholeOrNotAtAll(t *testing.T) {
	home, dir, vault := persist.HomeAt(t.TempDir()), t.TempDir(), t.TempDir()
	store, from, to := NewStore(home), Location{}.In(dir), Location{Folder: vault}
	must(t, from.make())
	for _, path := range []string{filepath.Join(from.Dir, "a.md"), filepath.Join(from.Dir, "b.md"), filepath.Join(vault, "b.md")} {
		must(t, os.WriteFile(path, []byte("---\nstatus: todo\n---\n"+path), 0o644))
	}
	must(t, from.saveLayout(DefaultLayout()))
	wantError(t, bring(store, dir, to), "has a different b.md")
	if len(from.Read().Cards) != 2 || len(to.In(dir).Read().Cards) != 1 || len(store.Locations().Get().Of) != 0 {
		t.Fatal("a refused change did something")
	}
	must(t, os.Rename(filepath.Join(vault, "b.md"), filepath.Join(vault, "c.md")))
	must(t, bring(store, dir, to))
	must(t, bring(store, dir, to)) // to where they are
	places, err := NewStore(home).ReadLocations()
	left, _ := os.ReadDir(from.Dir)
	if err != nil || len(left) != 0 || len(places.Of["w"].In(dir).Read().Cards) != 3 || content(t, to.In(dir), LayoutFile) == "" {
		t.Errorf("left %v, with %v, %v", left, places, err)
	}
}

func TestAnOutsideEditShowsWithinASecondAndNothingElseIsNews(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := Location{}.In(t.TempDir())
		var shown latest.Value[[]Snapshot]
		go func() {
			for s := range Watch(t.Context(), func() (Board, error) { return b, nil }, new(latest.Value[struct{}])) {
				shown.Set(append(shown.Get(), s))
			}
		}()
		path, stamp := filepath.Join(b.Dir, "a.md"), time.Now().Add(time.Second)
		put := func(text string) func() error { // each has the size and time of the last
			return func() error {
				return errors.Join(b.make(), os.WriteFile(path, []byte(text), 0o644), os.Chtimes(path, stamp, stamp))
			}
		}
		for i, change := range []struct {
			do   func() error
			want string
		}{{put("one"), "one"}, {put("two"), "two"}, {func() error { return os.RemoveAll(b.Dir) }, ""}} {
			synctest.Wait()
			must(t, change.do())
			time.Sleep(time.Second)
			all, got := shown.Get(), ""
			for _, c := range all[len(all)-1].Cards {
				got += c.Body
			}
			if len(all) != i+2 || got != change.want {
				t.Fatalf("%d snapshots, the last with %q; want %d and %q", len(all), got, i+2, change.want)
			}
		}
	})
}

func TestADamagedCardIsNoNewsInAnyTimeZone(t *testing.T) {
	r := reader{board: boardWith(t, "a.md", "---\ncreated: 2027-01-02T14:28:00+05:45\nstatus: [a, b]\n---")}
	if !r.refresh() || r.refresh() {
		t.Error("only the first reading should be a change")
	}
}

func TestTheRemindersCommandSurvivesAnyFileName(t *testing.T) {
	if got := Reminder(Card{ID: "-it's $(here)", Step: "doing"}, DefaultLayout()); !strings.Contains(got, "`perch task done -- '-it'\\''s $(here)'`") {
		t.Error(got)
	}
}

func BenchmarkBoard(b *testing.B) {
	for _, count := range []int{50, 5000} {
		board, old := boardWith(b), time.Now().Add(-time.Hour)
		for i := range count {
			path := filepath.Join(board.Dir, fmt.Sprintf("card-k%d.md", i))
			text := fmt.Sprintf("---\nid: k%d\ntitle: \"Row %[1]d: prune\"\nkind: bug\nstatus: todo\ntags: [a, b]\n---\n\n%s", i, strings.Repeat("Before the frost. ", 50))
			must(b, errors.Join(os.WriteFile(path, []byte(text), 0o644), os.Chtimes(path, old, old)))
		}
		r, turn := reader{board: board}, 0
		for name, do := range map[string]func(){
			"read": func() { board.Read() },
			"poll": func() { r.refresh() },
			"move": func() { turn++; _, err := board.Move("k1", []string{"todo", "done"}[turn%2]); must(b, err) },
		} {
			b.Run(fmt.Sprint(name, count), func(b *testing.B) {
				for r.refresh(); b.Loop(); {
					do()
				}
			})
		}
	}
}
