package board

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perch/persist"
)

func TestTiesThatCouldNotBeReadAreJoinedByNewOnes(t *testing.T) {
	const name = "card-sessions.json"
	for _, unreadable := range []string{`{"version": 9}`, `{"sessions": {`, ""} {
		home := persist.HomeAt(t.TempDir())
		put(t, home.State, name, unreadable)
		store := NewStore(home)
		store.Open()
		wantError(t, store.EditLink("new", func(link *Link) { link.Card = "b" }), name)
		if got := content(t, Board{Dir: home.State}, name); got != unreadable {
			t.Errorf("%q became %q", unreadable, got)
		}
		put(t, home.State, name, `{"sessions": {"old": {"card": "a"}}}`)
		must(t, store.SaveLinks())
		next := NewStore(home)
		next.Open()
		if links := next.Links().Get().Of; links["old"].Card != "a" || links["new"].Card != "b" {
			t.Errorf("after %q: %v", unreadable, links)
		}
	}
}

func TestASlipInThePlacesIsNeitherRolledBackNorTakenForTheDefault(t *testing.T) {
	for text, problem := range map[string]string{
		"{\n\"boards\": {\"w\": {\"folder\" \"notes\"}}}": "line 2",
		"{\n\"boards\": {\"w\": {\"foldr\": \"notes\"}}}": `line 2: unknown key "foldr"; the nearest known one is "folder"`,
		"{\n\"boards\": {\"w\": {\"source\": \"jira\"}}}": "line 2: a board's source",
	} {
		home, dir := persist.HomeAt(t.TempDir()), t.TempDir()
		store := NewStore(home)
		_, err := store.SetLocation("w", dir, Location{Source: Cards}, false)
		must(t, err)
		put(t, home.Config, "boards.json", text)
		store.Open()
		_, err = store.Board("w", dir, Location{}).Add(Draft{Title: "a"})
		wantError(t, err, problem)
		wantError(t, store.LocationsErr(), problem)
		wantError(t, bring(store, dir, Location{Folder: t.TempDir()}), problem)
		if filesIn(home.Config) != "boards.json" || content(t, Board{Dir: home.Config}, "boards.json") != text || filesIn(Location{}.In(dir).Dir) != "" {
			t.Errorf("%q: a file was written", text)
		}
	}
}

func TestCommentsAndUnknownKeysAreKeptAndReported(t *testing.T) {
	b := boardWith(t, LayoutFile, "{\r\n  // ours\r\n  \"steps\": [{\"name\": \"a\", \"emoji\": \"🍐\"}, {\"name\": \"z\", \"closing\": true},],\r\n}")
	s, home := b.Read(), persist.HomeAt(t.TempDir())
	if s.Error != "" || !strings.Contains(s.Warning, `line 3: unknown key "emoji"`) {
		t.Errorf("%+v", s)
	}
	must(t, b.ChangeLayout(LayoutChange{Was: s.Layout, Now: Layout{Steps: append([]Step{{Name: "inbox"}}, s.Layout.Steps...), Kinds: s.Layout.Kinds}}))
	if got := content(t, b, LayoutFile); !strings.Contains(got, "// ours\r\n") || !strings.Contains(got, `"a", "emoji": "🍐"`) || b.Read().Layout.Steps[0].Name != "inbox" {
		t.Error(got)
	}

	put(t, home.Config, "boards.json", `{"boards": {/* mine */ "v": {"why": 1},}}`)
	store := NewStore(home)
	wantError(t, store.UnknownKeys(), `"why"`)
	must(t, bring(store, b.root, Location{Folder: t.TempDir()}))
	if got, _ := os.ReadFile(filepath.Join(home.Config, "boards.json")); !strings.Contains(string(got), `/* mine */ "v": {"why": 1}`) {
		t.Errorf("%s", got)
	}
}
