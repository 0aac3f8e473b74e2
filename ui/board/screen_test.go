package board

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/base/plain"
	"perch/internal/feature/board"
	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/cardlist"
	"perch/ui/glyph"
	"perch/ui/kit"
)

var abc = []string{"a", "b", "c"}

func (r *rig) row(column, row int) *cardlist.Row { return r.tab.cards.columns.lists[column].Row(row) }
func (r *rig) chord(key fyne.KeyName)            { r.Table().Press(kit.Chord(key)) }

// hold drags a card to a point of the canvas, and does not let go.
func hold(row *cardlist.Row, x, y float32) {
	row.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: fyne.NewPos(x, y)}, Dragged: fyne.NewDelta(50, 0)})
}

func TestOutsideEditsShowWithinASecondAndOnlyInSight(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		r.keys(fyne.KeyDown)
		r.put("b", "status: Done")
		r.put("d", "status: doing")
		r.settle()
		r.wantShown("a c|d|b*")

		r.tab.SetInSight(false)
		r.must(r.board("orchard").Remove("b"))
		r.settle()
		if r.watchers.Load() != 0 {
			t.Error("the board is watched out of sight")
		}
		r.tab.SetInSight(true)
		r.settle()
		r.wantShown("a* c|d|")
	})
}

func TestAMoveShowsBeforeItIsSavedAndGoesBackIfItIsNot(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		r.chord(fyne.KeyRight)
		r.wantShown("b c|a*|")
		r.chord(fyne.KeyRight)
		r.chord(fyne.KeyRight)
		r.wantShown("b c||a*")
		r.settle()
		r.wantShown("b c||a*")
		r.want("the files", r.onDisk("orchard"), "a:task:done, b:task:todo, c:task:todo")

		r.refusal = errors.New("the disk is full")
		r.chord(fyne.KeyLeft)
		r.wantShown("b c|a*|")
		r.settle()
		r.wantShown("b c||a*")
	})
}

func TestAMoveThatSomebodyUndoesAtOnceDoesNotStick(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		r.chord(fyne.KeyRight)
		r.tab.SetInSight(false)
		(<-r.queue)()
		r.put("a", "status: todo")
		r.tab.SetInSight(true)
		for range 3 {
			r.settle()
		}
		r.wantShown("a* b c||")
	})
}

func TestADragDropsOnlyOnAnotherColumn(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		s, row := r.tab.cards, r.row(0, 1)
		for _, miss := range []fyne.Position{{X: 100, Y: 500}, {X: 600, Y: -20}, {X: 2000, Y: 100}} {
			hold(row, miss.X, miss.Y)
			if s.columns.target.Visible() || !s.drag.ghost.Visible() {
				t.Errorf("at %v there is a target, or no card in hand", miss)
			}
			row.DragEnd()
		}
		hold(row, 600, 300)
		r.keys(fyne.KeyEscape)
		row.DragEnd()
		r.wantShown("a b* c||")

		hold(row, 1000, 300)
		if target := s.columns.target; !target.Visible() || target.Position().X > 1000 || target.Position().X < 800 {
			t.Error("the last column is not marked")
		}
		r.put("0", "") // which puts another card in the row
		r.settle()
		row.DragEnd()
		r.wantShown("0 a c||b*")
	})
}

func TestManyColumnsScrollSideways(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		r.file(board.LayoutFile, `{"steps": [{"name": "1"}, {"name": "2"}, {"name": "3"}, {"name": "4"}, {"name": "5"}, {"name": "6"}, {"name": "7"}, {"name": "8", "closing": true}]}`)
		r.settle()
		row := r.row(0, 0)
		hold(row, 1230, 300)
		for range 4 {
			r.settle()
		}
		row.DragEnd()
		r.wantShown("b c|||||||a*")
		r.keys(fyne.KeyLeft)
		if r.tab.cards.columns.Offset.X != 0 {
			t.Error("the view does not follow the keys")
		}
	})
}

func TestTheFilterSearchesTitleTextKindAndID(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		r.put("Pears", "kind: bug\nid: x71", "They are RIPE.")
		r.settle()
		for _, query := range []string{"pea", "ripe", "BUG", "x71", "ripe  pears"} {
			r.tab.TypedCharacter('/')
			test.Type(r.Canvas().Focused(), query)
			r.wantShown("Pears*||")
		}
		field := r.tab.cards.filter
		field.TypedShortcut(kit.Chord(fyne.KeyRight)) // which selects a word
		r.wantShown("Pears*||")
		test.Type(field, " plums")
		r.want("the notice", plain.FirstLine(r.tab.cards.emptyState.String()), "No card matches")
		field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
		r.wantShown("Pears* a b c||")
	})
}

func TestACardSaysHowItStands(t *testing.T) {
	withBoard(t, nil, func(r *rig) {
		session := func(s status.Snapshot) service.CardWork {
			return service.CardWork{Session: sessions.Session{ID: "s", Status: s}}
		}
		cases := []struct {
			front, detail string
			mark          glyph.Shape
			work          service.CardWork
		}{
			{front: "kind: bug\nfiled_by: s", detail: "bug · filed by a session"},
			{front: "status: review", detail: "task · unknown step “review”", mark: glyph.Warning},
			{"", "task · #418", glyph.None, service.CardWork{Pulls: []pullowner.Pull{{Ref: pullowner.Ref{Number: 418}}}}},
			{"", "task · did not start: no such model", glyph.Cross, session(status.Snapshot{State: status.Error, Ended: true, Tail: "no such model"})},
			{front: "status: doing", detail: "task · no session", mark: glyph.Warning},
			{"status: doing", "task · no session", glyph.Warning, session(status.Snapshot{State: status.Exited, Ended: true, Conversation: "c"})},
			{"status: doing", "task · working", glyph.Dot, session(status.Snapshot{State: status.ToolRunning})},
			{"status: doing", "task · waiting 4m", glyph.Diamond, session(status.Snapshot{State: status.NeedsInput, Since: time.Now().Add(-238500 * time.Millisecond)})},
		}
		var open, closed []sessions.Session
		var owners pullowner.Snapshot
		links := board.Links{Of: map[string]board.Link{}}
		for i, c := range cases {
			id, s := fmt.Sprint(i), c.work.Session
			r.put(id, c.front)
			links.Of[id] = board.Link{Workspace: "orchard", Card: board.ID(id)}
			if s.ID != "" {
				s.ID = sessions.ID(id)
				open = append(open, s)
			}
			for _, pull := range c.work.Pulls {
				pull.Session = id
				closed, owners.Pulls = append(closed, sessions.Session{ID: sessions.ID(id)}), append(owners.Pulls, pull)
			}
		}
		r.sessions.Set(open)
		r.closed.Set(closed)
		r.owners.Set(owners)
		r.links.Set(links)
		r.settle()
		r.settle() // in which only the clock moves, to four minutes
		for i, c := range cases {
			if got := r.row(i/4, i%4).Card(); got.Detail != c.detail || got.Mark != c.mark {
				t.Errorf("card %d says %q with mark %d, want %q with %d", i, got.Detail, got.Mark, c.detail, c.mark)
			}
		}
	})
}

func TestPlayIsAskedForOnceAtATime(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		test.Tap(r.row(0, 1).Start)
		r.tab.TypedCharacter('p')
		r.want("the card", r.row(0, 1).Card().Detail, "task · starting")
		r.settle()
		r.tab.TypedCharacter('w')
		r.wantDid("play b; play b in a worktree")
	})
}

func TestDamageIsShownWithAWayToTheFile(t *testing.T) {
	withBoard(t, nil, func(r *rig) {
		r.file("a.md", "---\ntitle: never closed\n")
		r.settle()
		r.chord(fyne.KeyRight)
		for _, letter := range "pweo" {
			r.tab.TypedCharacter(letter)
		}
		r.wantShown("a*||")
		r.wantDid("open a.md")
		r.keys(fyne.KeyReturn)
		fault := r.board("orchard").Read().Cards[0].Error
		if face := r.row(0, 0).Card(); !face.HasError || face.Detail != fault || !strings.Contains(words(r.tab.cards.reader.Container), fault) || len(r.shared.forms) > 0 {
			t.Errorf("the card shows as %+v", face)
		}

		r.file(board.LayoutFile, "{")
		r.settle()
		if got := words(r.tab.cards.banner.Container); !strings.Contains(got, "cannot be read") {
			t.Errorf("the banner says %q", got)
		}
		r.run("Open board.json")
		r.wantDid("open board.json")
		r.must(os.Remove(filepath.Join(r.board("orchard").Dir, board.LayoutFile)))
		r.settle()
		r.want("the banner", words(r.tab.cards.banner.Container), "")
	})
}

func TestTheReaderFollowsItsCardAndClosesWithIt(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		reader := r.tab.cards.reader
		r.keys(fyne.KeyReturn, fyne.KeyDown)
		r.put("b", "", "# Ripe")
		r.settle()
		r.want("the text", reader.Text.Text(), "# Ripe")
		r.keys(fyne.KeyDelete)
		if !r.asked.Risky || !reader.Visible() {
			t.Fatal("it did not ask")
		}
		r.asked.Agreed()
		r.settle()
		if reader.Visible() {
			t.Error("the reader shows a card that is gone")
		}
		r.wantShown("a c*||")
	})
}

func TestWithNoWorkspaceChosenTheTabOffersTheNextStep(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		r.SwitchTo("")
		r.keys(fyne.KeyDown, fyne.KeyReturn)
		r.want("the choice", string(r.chosen), "orchard")

		r.spaces.Set(r.spaces.Get()[1:])
		r.SwitchTo("")
		r.settle()
		if r.tab.current != r.tab.cards {
			t.Error("the only workspace's board does not show")
		}
		r.tab.SetInSight(false)
		r.spaces.Set(nil)
		r.Update()
		r.keys(fyne.KeyReturn)
		r.wantDid("add workspace")
	})
}

func TestOnlyTheCurrentSourceIsInSight(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		want := func(watchers int32, issues bool) {
			t.Helper()
			r.settle()
			if r.watchers.Load() != watchers || r.issues.inSight != issues || len(r.tab.Tools()) == 0 {
				t.Errorf("%d watch the cards, and the issues are in sight: %v", r.watchers.Load(), r.issues.inSight)
			}
		}
		test.Tap(r.tab.Tools()[0].(*kit.Button))
		r.menu[1].Run()
		want(0, true)
		r.keys(fyne.KeyDown)
		r.want("what the issues got", string(r.issues.workspace)+" "+string(r.issues.typed), "orchard Down")
		r.tab.SetInSight(false)
		want(0, false)
		r.tab.SetInSight(true)
		r.SwitchTo("cellar")
		want(1, false)
		r.want("the notice", plain.FirstLine(r.tab.cards.emptyState.String()), "No cards yet")
		r.SwitchTo("orchard")
		want(0, true)
		r.run("Show cards on this board")
		want(1, false)
		r.wantShown("a* b c||")
	})
}

// From the files to a laid-out screen, in a window that is new each time.
func BenchmarkOpenABoardOf5000Cards(b *testing.B) {
	r := newRig(b, themedApp(b))
	for i := range 5000 {
		front := fmt.Sprintf("id: c%d\nkind: bug\nstatus: %s\ncreated: 2026-03-01T09:00:00Z", i, board.DefaultLayout().Steps[i%3].Name)
		r.put(fmt.Sprint("Export ", i, " ignores the time zone"), front, strings.Repeat("The nightly export uses the server's clock. ", 20))
	}
	for b.Loop() {
		for r.open(); r.tab.cards.cards.count() < 5000; {
			(<-r.queue)()
		}
		if r.row(2, 10) == nil {
			b.Fatal("the last column has no cards on view")
		}
		r.tab.Close()
		r.window.Close()
	}
}

func TestTheCardsMenuOpensByKey(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		r.keys(fyne.KeyDown)
		r.tab.TypedCharacter('.')
		r.menu[2].Run()
		r.wantDid("play b in a worktree")
	})
}
