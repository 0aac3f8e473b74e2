package terminal

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/storage"

	"perch/internal/feature/settings"
	"perch/ui/kit"
)

func TestShiftEnterIsANewLineAndEnterSubmits(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.key(shift, fyne.KeyReturn)
		f.wantSent("\x1b\r")
		f.key(0, fyne.KeyReturn)
		f.wantSent("\r")
	})
}

func TestKeysThatAnEditorWouldKeepReachTheProgram(t *testing.T) {
	withWindow(t, func(f *fixture) {
		for _, c := range []struct {
			held fyne.KeyModifier
			key  fyne.KeyName
			want string
		}{
			{ctrl, fyne.KeyC, "\x03"}, {ctrl, fyne.KeyV, "\x16"}, {ctrl, fyne.KeyZ, "\x1a"}, {ctrl, fyne.KeyX, "\x18"},
			{ctrl, fyne.KeyY, "\x19"}, {ctrl, fyne.KeyA, "\x01"}, {ctrl, fyne.KeyF, "\x06"}, {ctrl, fyne.KeySpace, "\x00"},
			{ctrl | shift, fyne.KeyMinus, "\x1f"}, {ctrl, fyne.KeyLeft, "\x1b[1;5D"}, {shift, fyne.KeyUp, "\x1b[1;2A"},
			{0, fyne.KeyEscape, "\x1b"}, {0, fyne.KeyTab, "\t"}, {shift, fyne.KeyTab, "\x1b[Z"}, {0, fyne.KeyF12, "\x1b[24~"},
			{shift, fyne.KeyDelete, "\x1b[3;2~"}, {alt, fyne.KeyBackspace, "\x1b\x7f"},
			{alt, fyne.KeyB, "\x1bb"}, {alt | shift, fyne.KeyB, "\x1bB"}, {alt | shift, fyne.KeyPeriod, "\x1b>"},
			{fyne.KeyModifierSuper, fyne.KeyLeft, ""}, {alt, fyne.KeyUnknown, ""}, {0, desktop.KeyShiftLeft, ""},
		} {
			f.key(c.held, c.key)
			f.wantSent(c.want)
		}
		f.print("\x1b[?1h")
		f.key(0, fyne.KeyUp)
		f.wantSent("\x1bOA")
	})
}

func TestEscReachesTheProgramWhateverThePaneShows(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.printLines(1, 100)
		f.window().SetFullScreen(true)
		f.chord(fyne.KeyEqual)
		f.chord(fyne.KeyA)
		f.wheel(2)
		f.key(0, fyne.KeyEscape)
		f.wantSent("\x1b")
	})
}

func TestOnlyCommittedTextIsSent(t *testing.T) {
	withWindow(t, func(f *fixture) {
		for _, composing := range []fyne.KeyName{fyne.KeyG, fyne.KeyK, fyne.KeyS, fyne.KeySpace, fyne.Key1, fyne.KeyUnknown} {
			f.key(0, composing)
		}
		f.wantSent("")
		f.typeText("한你")
		f.wantSent("한你")
	})
}

func TestChordsThatMakeACharacterSendOnlyTheCharacter(t *testing.T) {
	for goos, held := range map[string]fyne.KeyModifier{"windows": ctrl | alt, "darwin": alt} {
		withWindow(t, func(f *fixture) {
			f.windows.host.goos = goos
			f.key(0, desktop.KeyAltRight)
			f.key(held, fyne.KeyQ)
			f.typeText("@")
			f.wantSent("@")
		})
	}
}

func TestAMacsOptionCanBeMetaAndCmdEditsTheLine(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.windows.host.goos = "darwin"
		for _, key := range []fyne.KeyName{fyne.KeyLeft, fyne.KeyRight, fyne.KeyBackspace} {
			f.key(fyne.KeyModifierSuper, key)
		}
		f.wantSent("\x01\x05\x15")

		if err := f.windows.host.Settings.Update(func(s *settings.Settings) { s.Terminal.OptionAsMeta = true }); err != nil {
			t.Fatal(err)
		}
		f.key(alt, fyne.KeyP)
		f.typeText("π")
		f.key(alt, fyne.KeyE) // a dead key
		f.key(0, fyne.KeyX)
		f.typeText("x")
		f.wantSent("\x1bp\x1bex")
	})
}

func TestKeysTypedAsAWindowOpensAreNotLost(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.window().Close()
		f.windows.Show("one")
		f.typeText("yes")
		f.settle()
		f.wantSent("yes")
	})
}

func TestCopyWithNothingSelectedDoesNotInterrupt(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.windows.host.clipboard.SetContent("kept")
		f.chord(fyne.KeyC)
		f.wantSent("")
		equal(f, "the clipboard", f.windows.host.clipboard.Content(), "kept")
	})
}

func TestFocusIsReportedOnlyWhenAskedFor(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.window().Canvas().Unfocus()
		f.wantSent("")
		f.print("\x1b[?1004h")
		f.window().Canvas().Focus(f.grid())
		f.window().Canvas().Unfocus()
		f.wantSent("\x1b[I\x1b[O")
	})
}

func TestAMegabyteIsOneBracketedPaste(t *testing.T) {
	withWindow(t, func(f *fixture) {
		text := strings.Repeat("fifteen letters\n", 1<<16)
		f.print("\x1b[?2004h")
		f.windows.host.clipboard.SetContent(text)
		f.chord(fyne.KeyV)
		equal(f, "the number of writes", len(f.viewer().inputs), 1)
		f.wantSent("\x1b[200~" + strings.ReplaceAll(text, "\n", "\r") + "\x1b[201~")
	})
}

func TestAPasteCannotEndItsOwnBracket(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b[?2004h")
		f.windows.host.clipboard.SetContent("a\x1b[201~b")
		f.key(shift, fyne.KeyInsert)
		f.settle()
		f.wantSent("\x1b[200~a[201~b\x1b[201~")
	})
}

func TestAnImageIsPastedAsThePathOfAFile(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.print("\x1b[?2004h")
		f.windows.host.read = func(context.Context, kit.Selection) (kit.Copied, error) { return kit.Copied{PNG: []byte("PNG")}, nil }
		f.chord(fyne.KeyV)
		f.wantCall("save PNG")
		f.wantSent("\x1b[200~/pasted\\ images/1.png \x1b[201~")

		f.refusal = errors.New("the disk is full")
		f.chord(fyne.KeyV)
		f.wantSent("")
		equal(f, "the header", f.pane().header.detail.String(), "Could not paste: the disk is full")
		f.pass(errorTime)
		equal(f, "the header later", f.pane().header.detail.String(), "")
	})
}

func TestKeysWaitBehindAPasteWhetherOrNotItArrives(t *testing.T) {
	withWindow(t, func(f *fixture) {
		answer := make(chan error)
		f.windows.host.read = func(context.Context, kit.Selection) (kit.Copied, error) { return kit.Copied{Text: "pear"}, <-answer }
		for _, c := range []struct {
			err          error
			sent, header string
		}{{nil, "pear\r", ""}, {errors.New("no answer"), "\r", "Could not paste: no answer"}} {
			f.chord(fyne.KeyV)
			f.key(0, fyne.KeyReturn)
			f.wantSent("")
			answer <- c.err
			f.settle()
			f.wantSent(c.sent)
			equal(f, "the header", f.pane().header.detail.String(), c.header)
		}
	})
}

func TestDroppedFilesArePastedAsWords(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.windows.host.goos = runtime.GOOS
		f.print("\x1b[?2004h")
		f.pane().drop([]fyne.URI{storage.NewFileURI("/shots/a b.png"), storage.NewFileURI("/c#1.txt")})
		want := `/shots/a\ b.png /c\#1.txt `
		if runtime.GOOS == "windows" {
			want = `"\shots\a b.png" "\c#1.txt" `
		}
		f.wantSent("\x1b[200~" + want + "\x1b[201~")
	})
}

func TestQuotedPathsRunNothing(t *testing.T) {
	for _, c := range []struct{ goos, path, want string }{
		{"linux", "/a/é_1-2.png", "/a/é_1-2.png "},
		{"linux", "/$(id);`x` 'y'\\*!", "/\\$\\(id\\)\\;\\`x\\`\\ \\'y\\'\\\\\\*\\! "},
		{"linux", "/a\nreboot", ""},
		{"windows", `C:\shots\a.png`, `C:\shots\a.png `},
		{"windows", `C:\My shots\a&b.png`, `"C:\My shots\a&b.png" `},
	} {
		if got := quotePaths([]string{c.path}, c.goos); got != c.want {
			t.Errorf("on %s, %q became %q, want %q", c.goos, c.path, got, c.want)
		}
	}
}
