package board

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"perch/internal/feature/board"
	"perch/internal/feature/drafts"
	"perch/ui/form"
	"perch/ui/palette"
)

func (r *rig) editor() sheet {
	r.Helper()
	r.tab.TypedCharacter('e')
	return r.form("Edit card")
}

// save submits a form, and checks that it then says why not or, given nothing, closes.
func (r *rig) save(f sheet, refusal string) {
	r.Helper()
	f.Confirm()
	r.settle()
	if f.Closed() != (refusal == "") || !strings.Contains(f.says(), refusal) {
		r.Fatalf("the form says %q, want %q; closed: %v", f.says(), refusal, f.Closed())
	}
}

func TestANewCardBecomesTheCurrentOneEvenIfTypedAhead(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		for _, letter := range "npw" {
			r.tab.TypedCharacter(letter)
		}
		f := r.form("New card")
		f.fill("\t→\t→\tRipe")
		r.save(f, "")
		r.wantShown("a b c|pw*|")
		r.wantDid("")
		r.want("the files", r.onDisk("orchard"), "a:task:todo, b:task:todo, c:task:todo, pw:bug:doing Ripe")
	})
}

func TestSavingLeavesAloneWhatWasNotEdited(t *testing.T) {
	withBoard(t, []string{"a"}, func(r *rig) {
		f := r.editor()
		f.fill("pples")
		r.put("a", "status: done\nkind: chore", "Theirs")
		r.save(f, "")
		r.want("the file", r.onDisk("orchard"), "apples:chore:done Theirs")
	})
}

func TestTwoEditsOfTheTextLoseNeither(t *testing.T) {
	withBoard(t, []string{"a"}, func(r *rig) {
		f := r.editor()
		f.fill("\t\t\tMine")
		r.put("a", "", "Theirs")
		r.save(f, "changed elsewhere")
		r.want("the file", r.onDisk("orchard"), "a:task:todo Theirs")
		r.save(f, "")
		r.want("the file", r.onDisk("orchard"), "a:task:todo Mine"+conflictSeparator+"Theirs")
	})
}

func TestTypedTextOutlastsARefusalEscAndAnotherWorkspace(t *testing.T) {
	withBoard(t, []string{"a"}, func(r *rig) {
		f := r.editor()
		f.fill("pples\t\t\tRipe")
		r.refusal = errors.New("the disk is full")
		r.save(f, "Not saved: the disk is full")
		f.key(fyne.KeyEscape)
		r.settle()
		r.want("the card", r.row(0, 0).Card().Detail, "task · unsaved edits")

		r.SwitchTo("cellar")
		r.refusal = nil
		back := r.shared.Table(palette.Origin{})[1]
		r.want("the way back", back.Label, "Continue editing “apples”")
		back.Run()
		r.save(r.form("Edit card"), "")
		r.want("the file", r.onDisk("orchard"), "apples:task:todo Ripe")
		if len(r.shared.Drafts.List().Get().Drafts) > 0 {
			t.Error("the draft outlasts its saving")
		}
	})
}

func TestOnlyDiscardingDropsADraft(t *testing.T) {
	withBoard(t, []string{"a"}, func(r *rig) {
		f := r.editor()
		f.fill("pples")
		f.Window.Close()
		f = r.editor()
		r.want("the title", f.text(), "apples")
		f.chord(palette.CloseKey)
		r.want("the title", r.editor().text(), "a")
	})
}

func TestATextTooLongToEditIsKept(t *testing.T) {
	withBoard(t, nil, func(r *rig) {
		long := strings.Repeat("x", form.MaxText+1)
		r.put("a", "", long)
		r.settle()
		f := r.editor()
		f.fill("pples")
		r.save(f, "")
		if r.onDisk("orchard") != "apples:task:todo "+long {
			t.Error("the text changed, or the title did not")
		}
	})
}

func TestQuickAddOffersTheLikelyWorkspaceAndItsKinds(t *testing.T) {
	withBoard(t, nil, func(r *rig) {
		r.file(board.LayoutFile, `{"kinds": ["chore"]}`)
		r.shared.QuickAdd(palette.Origin{})
		f := r.form(quickTitle)
		r.save(f, "needs a title")
		f.fill("Prune")
		f.key(fyne.KeyEscape)
		r.shared.QuickAdd(palette.Origin{})
		r.save(r.form(quickTitle), "")
		r.want("orchard", r.onDisk("orchard"), "Prune:chore:todo")

		r.shared.QuickAdd(palette.Origin{Workspace: "cellar"})
		f = r.form(quickTitle)
		r.want("the title", f.text(), "")
		f.fill("Sweep\t→→\t→→") // to orchard, which has fewer kinds, and back
		r.save(f, "")
		r.want("cellar", r.onDisk("cellar"), "Sweep:task:todo")
	})
}

func TestQuickAddAsksBeforeItFilesAnIssue(t *testing.T) {
	withBoard(t, nil, func(r *rig) {
		r.SetBoardSource("orchard", board.GitHub)
		r.shared.QuickAdd(palette.Origin{})
		f := r.form(quickTitle)
		f.fill("Prune")
		f.key(fyne.KeyReturn)
		if !r.asked.Risky {
			t.Fatal("it did not ask, or Enter would agree")
		}
		r.asked.Declined()
		r.wantDid("")
		f.key(fyne.KeyReturn)
		r.asked.Agreed()
		r.wantDid("issue in orchard: Prune")
		r.want("the cards", r.onDisk("orchard"), "")
	})
}

func TestStepsAndKindsAreEditedByKeysAndNoCardIsStranded(t *testing.T) {
	withBoard(t, []string{"a"}, func(r *rig) {
		r.put("b", "status: doing\nkind: idea")
		r.settle()
		r.run("Edit steps and kinds…")
		f := r.form("Steps and kinds")
		f.fill(" soon")
		f.chord(palette.NewKey)
		f.fill("inbox")
		f.chord(fyne.KeyUp)
		f.fill("\t→")
		r.save(f, "only one step can be the working one")
		f.fill("\t\t\t")
		f.chord(palette.CloseKey) // doing
		f.fill("\t\t\t\t")
		f.chord(palette.CloseKey) // idea

		f.Confirm()
		r.form("Where do these cards go?").key(fyne.KeyEscape)
		r.settle()
		r.want("the files", r.onDisk("orchard"), "a:task:todo, b:idea:doing")
		f.Confirm()
		where := r.form("Where do these cards go?")
		where.fill("→→\t→")
		r.save(where, "")
		r.want("the files", r.onDisk("orchard"), "a:task:todo soon, b:bug:done")
		r.want("the layout", fmt.Sprint(r.board("orchard").Read().Layout), "{[{inbox true false} {todo soon false false} {done false true}] [task bug]}")
		r.wantShown("|a*|b")
	})
}

func TestChangingTheFolderOffersToBringTheCards(t *testing.T) {
	withBoard(t, abc, func(r *rig) {
		for _, c := range []struct{ typed, refusal, shown string }{
			{"~/absent", "does not exist", "a* b c||"}, {"~", "", "a* b c||"}, {"notes\t→", "", "||"},
		} {
			r.run("Change the cards’ folder…")
			f := r.form("The cards’ folder")
			f.focused().(fyne.Shortcutable).TypedShortcut(&fyne.ShortcutSelectAll{})
			f.fill(c.typed)
			r.save(f, c.refusal)
			r.wantShown(c.shown)
		}
		if left := (board.Location{Folder: r.shared.Home}).In("").Read().Cards; len(left) != 3 {
			t.Errorf("%d cards stayed in the folder that was left", len(left))
		}
	})
}

// crash starts afresh with only what had been put in the drafts. No form has been closed.
func (r *rig) crash() {
	kept := &drafts.Store{}
	for _, d := range r.shared.Drafts.List().Get().Drafts {
		kept.Put(d)
	}
	for _, f := range r.shared.forms {
		f.Window.Close()
	}
	r.shared.Drafts = kept
}

func TestWhatIsHalfWrittenOutlastsACrash(t *testing.T) {
	withBoard(t, []string{"a", "b"}, func(r *rig) {
		r.editor().fill("pples\t→\t\tMine")
		r.shared.edit("orchard", r.board("orchard").Read().Cards[1], board.DefaultLayout(), nil)
		sheet{r.shared.forms["card orchard b"]}.fill("eans")
		r.shared.QuickAdd(palette.Origin{})
		r.form(quickTitle).fill("Prune")
		r.crash()
		r.put("a", "status: done", "Theirs")
		r.must(r.board("orchard").Remove("b"))

		r.shared.Table(palette.Origin{})[1].Run()
		r.save(r.form("Edit card"), "changed elsewhere")
		r.save(r.form("Edit card"), "")
		r.shared.Table(palette.Origin{})[1].Run()
		r.save(r.form("New card"), "")
		r.shared.QuickAdd(palette.Origin{})
		r.save(r.form(quickTitle), "")
		r.want("the files", r.onDisk("orchard"), "apples:bug:done Mine"+conflictSeparator+"Theirs, beans:task:todo, Prune:task:todo")
		r.want("the drafts", fmt.Sprint(r.shared.Drafts.List().Get().Drafts), "[]")
	})
}
