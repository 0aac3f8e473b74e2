//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

func names(r *rig.Rig) (names []string) {
	for _, info := range r.List() {
		names = append(names, info.Name)
	}
	return names
}

func awaitReceipt(t *testing.T, r *rig.Rig, text string) {
	t.Helper()
	await.Until(t, "the receipt to say "+text, func() bool { return strings.Contains(r.Perch("receipt"), text) })
}

func TestSessionsAndRequestsSurviveTheAppBeingKilled(t *testing.T) {
	onBothVersions(t, headless(), func(t *testing.T, r *rig.Rig) {
		asking, talking := r.Claude("orchard"), r.Claude("meadow")
		gate := askPermission(r, asking)
		finish := startStreaming(r, talking)
		before := asking.Info()

		r.Kill()
		finish()
		r.Launch()
		talking.Await(rig.Finished)
		talking.AwaitText("planted in spring")
		if after := asking.Info(); after.PID != before.PID || after.State != rig.NeedsPermission || !slices.Equal(after.Requests, before.Requests) {
			t.Fatalf("%+v came back as %+v", before, after)
		}
		r.Perch("allow", asking.ID)
		gate.AwaitReached()
	})
}

func TestAShutdownThatEndsSessionsBeforeTheAppLosesNone(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		done, cut := r.Claude("orchard"), r.Claude("meadow")
		conversation := finishTurn(r, done).Conversation
		startStreaming(r, cut)
		await.Must(t, done.Info().PID.Signal(syscall.SIGTERM))
		await.Must(t, cut.Info().Keeper.Signal(syscall.SIGTERM))
		done.Await(rig.Exited)
		cut.Await(rig.Exited)

		r.Kill()
		r.Launch()
		done.AwaitText(harvested)
		if got := done.Await(rig.Finished).Conversation; got != conversation { // nobody has looked at it yet
			t.Errorf("resumed %s, want %s", got, conversation)
		}
		cut.Await(rig.Idle)
		awaitReceipt(t, r, "2 restored, 0 on the way, 0 failed\nmeadow was cut off")
	})
}

func TestSessionsInOneFolderEachGetTheirOwnConversationOnce(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		dir := r.Project("orchard")
		first, second, silent := r.NewIn(dir, "first"), r.NewIn(dir, "second"), r.NewIn(dir, "silent")
		first.AwaitPrompt()
		second.AwaitPrompt()
		silent.AwaitPrompt()
		conversations := []string{finishTurn(r, first).Conversation, finishTurn(r, second).Conversation}
		refused(t, r, `is open in "first"`, "new", dir, "--name", "twin", "--conversation", conversations[0])
		r.Perch("close", "twin")
		for _, args := range [][]string{{"--resume", conversations[0]}, {"--continue"}} {
			refused(t, r, "its conversation is open in", append([]string{"new", dir, "--name", "twin", "--"}, args...)...)
			r.Perch("close", "twin")
		}

		r.Quit()
		r.Launch()
		for i, s := range []rig.Session{first, second} {
			if got := s.Await(rig.Finished).Conversation; got != conversations[i] {
				t.Errorf("%s resumed %s, want %s", s.Name, got, conversations[i])
			}
		}
		silent.AwaitPrompt()
	})
}

func TestAFailedRestoreKeepsItsTileAndCanBeRetried(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		lost, kept := r.Claude("orchard"), r.Claude("meadow")
		conversation := finishTurn(r, lost).Conversation
		r.Quit()
		await.Must(t, os.Rename(lost.Dir, lost.Dir+".away"))
		for range 2 { // the failure does not shrink the saved list either
			r.Launch()
			kept.AwaitPrompt()
			awaitReceipt(t, r, "1 restored, 0 on the way, 1 failed\norchard failed: the folder")
			r.Quit()
		}
		r.Launch()
		awaitTail(lost, rig.Error, "does not exist")
		await.Must(t, os.Rename(lost.Dir+".away", lost.Dir))
		r.Perch("restart", lost.ID)
		lost.AwaitText(harvested)
		if lost.Info().Conversation != conversation {
			t.Error("the retry lost the conversation")
		}
		awaitReceipt(t, r, "0 failed")
	})
}

func TestTheConversationAfterABranchIsTheOneResumed(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		trunk := finishTurn(r, s).Conversation
		r.Perch("send", s.ID, "/branch")
		branch := s.AwaitInfo("another conversation", func(info rig.Info) bool { return info.Conversation != trunk }).Conversation
		r.Perch("restart", s.ID)
		s.AwaitText(harvested)
		if s.Await(rig.Idle).Conversation != branch {
			t.Error("the branch was not resumed")
		}
	})
}

func TestAClearedConversationRestartsEmpty(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		first := finishTurn(r, s).Conversation
		r.Perch("send", s.ID, "/clear")
		s.AwaitInfo("another conversation", func(info rig.Info) bool { return info.Conversation != first })
		r.Perch("restart", s.ID)
		s.AwaitPrompt()
		s.Stays(lull, rig.Idle)
		if s.Shows(harvested) {
			t.Error("the old conversation came back")
		}
	})
}

func TestExitedSleepingAndClosedSessionsComeBackWithTheirConversation(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		conversation := finishTurn(r, s).Conversation
		isBack := func() {
			t.Helper()
			if got := s.Await(rig.Idle, rig.Finished).Conversation; got != conversation {
				t.Fatalf("resumed %s, want %s", got, conversation)
			}
			s.AwaitText(harvested)
		}
		staysDownOverAQuit := func(state rig.State) {
			t.Helper()
			s.Await(state)
			r.Quit()
			r.Launch()
			s.Stays(lull, state)
			if len(s.Processes()) > 0 {
				t.Fatalf("%s, with processes", state)
			}
		}

		r.Perch("send", s.ID, "/exit")
		staysDownOverAQuit(rig.Exited)
		r.Perch("restart", s.ID)
		isBack()

		r.Perch("sleep", s.ID)
		staysDownOverAQuit(rig.Asleep)
		r.Perch("focus", s.ID)
		isBack()

		r.Perch("close", s.ID)
		r.Perch("reopen")
		isBack()

		startStreaming(r, s)
		refused(t, r, "only at rest", "sleep", s.ID)
	})
}

func TestAConversationOpenOutsidePerchIsNotResumedAgain(t *testing.T) {
	onClaude(t, headless(), func(t *testing.T, r *rig.Rig) {
		s := r.Claude("orchard")
		conversation := finishTurn(r, s).Conversation
		r.Perch("sleep", s.ID)
		outside := r.Exec("meadow", "sh", "-c", `exec "$PERCH_CLAUDE" --resume "$0"`, conversation)
		outside.AwaitText(harvested)
		await.Until(t, "the refusal", func() bool {
			_, err := r.Try("", "restart", s.ID)
			return err != nil && strings.Contains(err.Error(), "open in another Claude Code")
		})
	})
}

func TestTwentySessionsComeBackInOrderAndStaggered(t *testing.T) {
	r := rig.Start(t, headless()) // not in parallel: twenty Claudes take the machine
	for _, letter := range "tsrqponmlkjihgfedcba" {
		r.New("row-" + string(letter)).Await(rig.Idle)
	}
	before := names(r)
	r.Quit()
	r.Launch()
	awaitReceipt(t, r, "20 restored")
	if after := names(r); !slices.Equal(after, before) {
		t.Fatalf("%v came back as %v", before, after)
	}
	// A slow launch can shorten the gap after it, but none begins before its turn.
	for i, info := range r.List() {
		if after := info.PID.Started() - r.App().Started(); after < time.Duration(i)*280*time.Millisecond {
			t.Errorf("%s, which is number %d, started %v after the app", info.Name, i+1, after)
		}
	}
}

func TestWindowsComeBackWhereTheyWereAndTheSameOneHasTheFocus(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, ownWindows())
	open := func(s rig.Session, to image.Point) image.Rectangle {
		r.Perch("focus", s.ID)
		w := r.Desktop.AwaitFocus(s.WindowTitle())
		r.Desktop.Type("x") // which is taken only once the window has been given its first size
		await.Until(t, "the key", func() bool { return regexp.MustCompile(`(?m)^(❯.)?x$`).MatchString(s.Screen()) })
		s.Type("\x7f")
		w.Resize(image.Pt(500, 300))
		before := w.Bounds().Min
		r.Desktop.Run("xdotool", "windowmove", w.ID(), strconv.Itoa(to.X), strconv.Itoa(to.Y))
		await.Until(t, "the move", func() bool { return w.Bounds().Min != before && w.Bounds().Dx() == 500 })
		return w.Bounds()
	}
	unseen, shut, chosen := r.Claude("orchard"), r.Exec("meadow", "cat"), r.Exec("lantern", "cat")
	frames := map[rig.Session]image.Rectangle{unseen: open(unseen, image.Pt(340, 90))}
	open(shut, image.Pt(400, 400))
	r.Desktop.Window(shut.WindowTitle()).Close()
	frames[chosen] = open(chosen, image.Pt(700, 420))
	finishTurn(r, unseen)

	r.Quit()
	r.Launch()
	r.Desktop.AwaitFocus(chosen.WindowTitle())
	for s, frame := range frames {
		await.Value(t, fmt.Sprintf("%s at %v", s.Name, frame), func() (image.Rectangle, bool) {
			now := r.Desktop.Window(s.WindowTitle()).Bounds()
			return now, now == frame
		})
	}
	unseen.Await(rig.Finished)
	unseen.Stays(lull, rig.Finished) // its window came back without being looked at
	if _, found := r.Desktop.Find(shut.WindowTitle()); found {
		t.Error("a window that the user had closed came back")
	}
}

func TestAWindowWhoseMonitorIsGoneComesBackOnScreen(t *testing.T) {
	t.Parallel()
	r := rig.Start(t, fullDesktop())
	s := r.Exec("orchard", "cat")
	r.Quit()
	r.WriteFile("perch/windows.json", `{"version": 1, "windows": [
		{"session": "`+s.ID+`", "open": true, "frame": {"Min": {"X": 5000, "Y": 3000}, "Max": {"X": 5600, "Y": 3400}}}]}`)
	r.Launch()
	await.Value(t, "the window to be wholly on screen", func() (image.Rectangle, bool) {
		frame := r.Desktop.Window(s.WindowTitle()).Bounds()
		return frame, frame.Dx() == 600 && frame.In(image.Rect(0, 0, desktop.Width, desktop.Height))
	})
}
