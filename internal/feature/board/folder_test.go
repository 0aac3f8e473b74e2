package board

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"perch/persist"
)

// put writes files, given as a path in dir and then its content.
func put(t *testing.T, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(files[i+1]), 0o644))
	}
}

func link(t *testing.T, path, target string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.Symlink(target, path))
}

func filesIn(dir string) string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return strings.Join(names, " ")
}

func TestAFolderThatLeadsOutOfTheWorkspaceIsRefused(t *testing.T) {
	for _, c := range []struct{ folder, link, target string }{
		{"", ".perch/tasks", "../../notes/tasks"}, {"", ".perch", "../notes"}, {"", ".perch", "../clone-notes"},
		{"", ".perch/tasks", "../../notes/absent"}, {"docs/tasks", "docs", "../notes"},
	} {
		top := t.TempDir()
		put(t, top, "notes/tasks/a.md", clean, "notes/tasks/board.json", `{"kinds": ["secret"]}`, "clone-notes/b.md", "")
		dir, store := filepath.Join(top, "clone"), NewStore(persist.HomeAt(t.TempDir()))
		link(t, filepath.Join(dir, c.link), c.target)
		b := Location{Folder: c.folder}.In(dir)
		s := b.Read()
		_, _, findErr := b.Find("k1")
		_, addErr := b.Add(Draft{Title: "a"})
		_, moveErr := b.Move("k1", "done")
		_, bringErr := b.moveCardsTo(Location{Folder: t.TempDir()}.In(dir), func() error { return nil })
		for _, err := range []error{s.Err(), findErr, addErr, moveErr, bringErr, b.Remove("k1"), b.ChangeLayout(LayoutChange{Was: DefaultLayout(), Now: DefaultLayout()})} {
			wantError(t, err, "remove the link")
		}
		if len(s.Cards) > 0 || slices.Contains(s.Layout.Kinds, "secret") || b.WritableFrom(top) != "" ||
			filesIn(filepath.Join(top, "notes/tasks")) != "a.md board.json" || filesIn(filepath.Join(top, "clone-notes")) != "b.md" {
			t.Errorf("%+v: something outside was read or written: %+v", c, s)
		}
		chosen := Location{Folder: filepath.Join(top, "notes/tasks")}
		_, err := store.SetLocation("w", dir, chosen, false)
		must(t, err)
		if len(chosen.In(dir).Read().Cards) != 1 {
			t.Error("the folder cannot be chosen outright")
		}
	}
}

func TestAWorkspaceBehindALinkKeepsItsBoard(t *testing.T) {
	alias := filepath.Join(t.TempDir(), "alias")
	link(t, alias, boardWith(t, "a.md", "A plain note").root)
	if got := steps(Location{}.In(alias)); got != "a:task:todo" {
		t.Error(got)
	}
}

func TestLinkedFilesAreNeitherReadNorBrought(t *testing.T) {
	b, outside, vault := boardWith(t, "a.md", clean), t.TempDir(), t.TempDir()
	put(t, outside, "a.md", clean, "secret.json", "{}")
	store := NewStore(persist.HomeAt(t.TempDir()))
	link(t, filepath.Join(vault, "a.md"), filepath.Join(outside, "a.md"))
	wantError(t, bring(store, b.root, Location{Folder: vault}), "has a different a.md")
	link(t, b.layoutPath(), filepath.Join(outside, "secret.json"))
	wantError(t, bring(store, b.root, Location{Folder: t.TempDir()}), "not a link")
}

func TestOnlyCardsLeaveAFolderOfNotes(t *testing.T) {
	notes := []string{
		"diary.md", "# Monday\n", "essay.md", "---\ntitle: Pears\ncreated: 2026-01-01\nstatus: draft\n---\n", "hugo.md", "+++\ntitle = \"a\"\n+++\n",
		"long.md", strings.Repeat("a", MaxBytes+1), "minutes.md", "Status: done\n", "thought.md", "---\ntype: idea\nid: 2026\n---\n", "unclosed.md", "---\nA rule, and text",
	}
	cards := []string{
		"a.md", clean, "b.md", "---\nStep: Done\n---", "c.md", "---\nkind: bug\n---", "d.md", "---\nid: d\nstatus: parked\n---",
		"e.md", "---\n<<<<<<< HEAD\nstatus: todo\n---", "f.md", "+++\nstatus = \"done\"\n+++",
	}
	dir, vault, store := t.TempDir(), t.TempDir(), NewStore(persist.HomeAt(t.TempDir()))
	put(t, vault, slices.Concat(notes, cards)...)
	_, err := store.SetLocation("w", dir, Location{Folder: vault}, false)
	must(t, err)
	_, err = Location{Folder: vault}.In(dir).Move("diary", "done")
	wantError(t, err, "is a note and not a card")
	brought, err := store.SetLocation("w", dir, Location{}, true)
	if got := filesIn(Location{}.In(dir).Dir); err != nil || brought != 6 || got != "a.md b.md c.md d.md e.md f.md" {
		t.Errorf("brought %d: %s, %v", brought, got, err)
	}
	if s := (Location{Folder: vault}).In(dir).Read(); s.Notes != len(notes)/2 || len(s.Cards) > 0 {
		t.Errorf("left %d notes and %d cards", s.Notes, len(s.Cards))
	}
}

func TestALinkWithinTheWorkspaceDoesNotMakeCardsOfItsDocuments(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "CLAUDE.md", "Rules", "a.md", clean)
	link(t, filepath.Join(dir, ".perch/tasks"), "..")
	if b := (Location{}).In(dir); steps(b) != "k1:bug:doing" || b.WritableFrom(t.TempDir()) != "" {
		t.Errorf("it has %s, and a sandbox would get %q", steps(b), b.WritableFrom(t.TempDir()))
	}
}

func TestPlainCardsAreStillCardsInAFolderOfNotes(t *testing.T) {
	b, to, store := boardWith(t, "a.md", "# Prune\n", "b.md", "---\nNo end"), Location{Folder: t.TempDir()}, NewStore(persist.HomeAt(t.TempDir()))
	wantError(t, bring(store, b.root, to), "fix or remove it first")
	must(t, b.Remove("b"))
	must(t, bring(store, b.root, to))
	if got := steps(to.In(b.root)); got != "a:task:todo" {
		t.Error(got)
	}
}

func TestAWriterThatWaitsOutAMoveFollowsTheBoard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old, to, home := boardWith(t, "a.md", clean, LayoutFile, `{"kinds": ["chore", "bug"]}`), Location{Folder: t.TempDir()}, persist.HomeAt(t.TempDir())
		command := NewStore(home).Board("w", old.root, Location{})
		var writers sync.WaitGroup
		_, err := old.moveCardsTo(to.In(old.root), func() error {
			writers.Go(func() { _, err := command.Add(Draft{Title: "Late"}); must(t, err) })
			writers.Go(func() { _, err := command.Finish("k1"); must(t, err) })
			synctest.Wait() // until both wait for the lock
			_, err := NewStore(home).SetLocation("w", old.root, to, false)
			return err
		})
		must(t, err)
		writers.Wait()
		if got := steps(command); !strings.HasPrefix(got, "k1:bug:done ") || !strings.HasSuffix(got, ":chore:todo") || filesIn(old.Dir) != "" {
			t.Errorf("the board has %s, and the old folder %s", got, filesIn(old.Dir))
		}
	})
}

func TestNoCardIsLostWhileTheBoardGoesToAndFro(t *testing.T) {
	const writers, each = 4, 5
	dir, vault, home := t.TempDir(), t.TempDir(), persist.HomeAt(t.TempDir())
	var filing sync.WaitGroup
	for range writers {
		filing.Go(func() {
			for i := range each {
				if _, err := NewStore(home).Board("w", dir, Location{}).Add(Draft{Title: fmt.Sprint(i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	app := NewStore(home)
	for _, folder := range []string{vault, "", vault, "", vault} {
		must(t, bring(app, dir, Location{Folder: folder}))
	}
	filing.Wait()
	if got := len(Location{Folder: vault}.In(dir).Read().Cards); got != writers*each {
		t.Errorf("%d cards are on the board", got)
	}
}

func TestAnEditDuringAMoveIsNotDeleted(t *testing.T) {
	b := boardWith(t, "a.md", clean)
	_, err := b.moveCardsTo(Location{Folder: t.TempDir()}.In(b.root), func() error { put(t, b.Dir, "a.md", clean+"More"); return nil })
	wantError(t, err, "a.md was changed meanwhile")
	if content(t, b, "a.md") != clean+"More" {
		t.Error("the edit is gone")
	}
}

func TestASandboxedWorktreeGetsAFolderForItsFirstCard(t *testing.T) {
	b := Location{}.In(t.TempDir())
	b.WritableFrom(b.root)
	if b.Exists() {
		t.Error("it was made for a session that can make it")
	}
	if got := b.WritableFrom(t.TempDir()); got != persist.Resolve(b.Dir) || !b.Exists() || b.InUse() {
		t.Errorf("got %q; exists %v, in use %v", got, b.Exists(), b.InUse())
	}
}
