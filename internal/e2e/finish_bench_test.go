//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
)

// BenchmarkFinish prints the table of the steps from a turn's end to Archive in docs/performance.md.
func BenchmarkFinish(b *testing.B) {
	timeFeatures(b, func(b *testing.B, scale int) (*world, []feature) {
		r := puppetRig(b, fullDesktop())
		f := &finisher{world: &world{Rig: r, b: b, scale: scale, hand: newHand(b, r)}, dir: r.Project("orchard")}
		for i := range 2000 * scale {
			r.WriteFile(fmt.Sprintf("projects/orchard/rows/%d/%d", i/50, i), fmt.Sprintln("apples", i))
		}
		r.Sh(f.dir, "git init -q -b main; git config user.name Pat; git config user.email pat@example.com; git config gc.auto 0; git add .; git commit -qm Plant")
		r.Perch("workspace", "add", f.dir)
		f.subject = takeStrings(b, r.NewIn(f.dir, "builder", "--worktree", "builder"))
		for range usualSessions - 1 {
			name := f.name("graft")
			other := takeStrings(b, r.NewIn(f.dir, name, "--worktree", name))
			r.Sh(other.Dir, "echo pears >rows/0/0")
			other.work()
			f.others = append(f.others, other)
		}
		features := f.features()
		for i := range features {
			features[i].window.once = true // getting to each takes seconds
		}
		return f.world, features
	})
}

// finisher is a world of sessions in worktrees of one repository. The subject has the first tile, and the others are at work on one file.
type finisher struct {
	*world
	dir    string
	others []puppet
}

func (f *finisher) features() []feature {
	enter := f.hand.key("Return")
	turn := func() {
		f.addCode()
		f.turn("sed -i '1~2d' code-*.go")
	}
	return []feature{
		{name: "Changes since the last prompt", command: step{before: turn, act: f.onSubject("diff", "--turn")}, window: step{
			before: inTurn(f.showChanges, f.press("Tab"), f.awaitStill), act: f.hand.key("Tab"), done: f.panelShows(removedRow)}},
		{name: "Comment", command: step{before: f.addComments, act: f.onSubject("comment", "rows/0/1:1", "Why?")}, window: f.comment()},
		{name: "A turn's end, to its conflicts with 11 sessions", command: f.conflict(f.listed(`"with": "` + f.others[10].ID)), window: f.conflict(nil)},
		{name: "Check", command: step{before: f.setCheck("true"), act: f.onSubject("check")}, window: step{
			before: inTurn(f.setCheck("false"), f.towards("Run the check", "")), act: enter, after: f.setCheck(""),
			done: f.listed(`"check": "failed"`)}},
		{name: "Commit", command: step{before: f.addCode, act: f.onSubject("commit", "-m", "Round")},
			window: f.confirms("Commit", inTurn(f.addCode, f.towards("Commit", `"next_step": "commit"`)))},
		{name: "Update from base", command: step{before: f.moveBase, act: f.onSubject("sync")}, window: step{
			before: inTurn(f.moveBase, f.towards("Update from base", "")), act: enter,
			done: func() bool {
				return exists(filepath.Join(f.subject.Dir, fmt.Sprint("base-", f.serial))) && f.closed("Update from base")
			}}},
		{name: "Land", command: step{before: f.diverge, act: f.onSubject("land")},
			window: f.confirms("Land", inTurn(f.diverge, f.towards("Land", `"next_step": "land"`)))},
		{name: "Archive", command: step{before: f.takeOther, act: f.onSubject("archive")},
			window: step{before: inTurn(f.takeOther, f.towards("Archive", "")), act: enter, done: func() bool { return !exists(f.subject.Dir) }}},
	}
}

// turn has the subject run a script in a turn.
func (f *finisher) turn(script string) {
	f.subject.work()
	f.Sh(f.subject.Dir, script)
	f.subject.send(hookEvent{Name: "Stop"})
}

// addCode leaves 500 new lines at the usual size.
func (f *finisher) addCode() {
	f.turn(fmt.Sprintf(`rm -f code-*; seq %d | sed 's|.*|var price& = round("crate", &, %d)|' >%s.go`, 500*f.scale, f.serial, f.name("code")))
}

func (f *finisher) addComments() {
	for have := strings.Count(f.Perch("comment", f.subject.ID, "--list"), "\n"); have < 5*f.scale; have++ {
		f.Perch("comment", f.subject.ID, fmt.Sprintf("rows/%d/%d:1", have/50, have), "Why?")
	}
}

func (f *finisher) moveBase() {
	f.Sh(f.dir, fmt.Sprintf("echo 1 >%s; git add base-*; git commit -qm Base", f.name("base")))
}

func (f *finisher) diverge() {
	f.moveBase()
	f.turn(fmt.Sprintf("echo 1 >%s; git add ours-*; git commit -qm Ours", f.name("ours")))
}

func (f *finisher) setCheck(command string) func() {
	return f.command("workspace", "set", f.dir, "--check", command)
}

// takeOther makes the next of the others the subject, with nothing to lose.
func (f *finisher) takeOther() {
	f.subject, f.others = f.others[0], f.others[1:]
	f.turn("git checkout -q rows/0/0")
}

// listed looks for text in what perch ls --json says of the subject.
func (f *finisher) listed(text string) func() bool {
	return func() bool {
		var rows []json.RawMessage
		await.Must(f.b, json.Unmarshal([]byte(f.Perch("ls", "--json")), &rows))
		return slices.ContainsFunc(rows, func(row json.RawMessage) bool {
			return bytes.Contains(row, []byte(`"id": "`+f.subject.ID)) && bytes.Contains(row, []byte(text))
		})
	}
}

func (f *finisher) closed(title string) bool {
	_, open := f.Desktop.Find(title)
	return !open
}

func (f *finisher) awaitStill() { awaitStill(f.b, f.Desktop.Focused()) }

func (f *finisher) show() {
	f.Perch("focus", f.subject.ID)
	f.Desktop.AwaitFocus(f.subject.WindowTitle())
}

// towards leaves the palette about to run one of the subject's commands, once the listing has some text.
func (f *finisher) towards(command, listed string) func() {
	return inTurn(f.show, func() { await.Until(f.b, listed, f.listed(listed)) }, f.press("ctrl+shift+p"), f.write(command), f.awaitStill)
}

// confirms times a step's form from its button to its closing.
func (f *finisher) confirms(title string, towards func()) step {
	return step{
		before: inTurn(towards, f.press("Return"), f.focusOn(title), f.awaitStill), act: f.hand.key("ctrl+shift+s"),
		done: func() bool { return f.closed(title) },
	}
}

func (f *finisher) panelShows(s shade) func() bool {
	return func() bool {
		bounds := f.Desktop.Focused().Bounds()
		return s.in(f.Desktop.Capture(image.Rect(bounds.Max.X-60, bounds.Min.Y+200, bounds.Max.X-40, bounds.Min.Y+400)))
	}
}

func (f *finisher) showChanges() {
	f.show()
	f.Desktop.Key("ctrl+shift+l")
	await.Until(f.b, "the changes", f.panelShows(addedRow))
}

// comment is done when the button that sends them counts one more.
func (f *finisher) comment() step {
	var was *image.RGBA
	return step{
		before: inTurn(f.showChanges, f.write("vcWhy?"), f.awaitStill, func() {
			corner := f.Desktop.Focused().Bounds().Max
			was = f.Desktop.Capture(image.Rectangle{Min: corner.Sub(image.Pt(120, 30)), Max: corner})
		}),
		act: f.hand.key("Return"), done: func() bool { return !bytes.Equal(f.Desktop.Capture(was.Rect).Pix, was.Pix) },
	}
}

// conflict is done, unless it is told otherwise, when the subject's tile has grown by its note and pushed the next one down.
func (f *finisher) conflict(done func() bool) step {
	var was int
	nextTile := func() int { return desktop.Locate(stateBars(f.Rig), green.rgba()).Min.Y }
	if done == nil {
		done = func() bool { return nextTile() > was && f.tileIs(blue)() }
	}
	return step{
		before: func() {
			awaitTile(f.b, f.Rig, green)
			awaitStill(f.b, f.Desktop.Window(sidebarTitle))
			was = nextTile()
			f.subject.work()
		},
		act: func() {
			await.Must(f.b, os.WriteFile(filepath.Join(f.subject.Dir, "rows/0/0"), []byte(f.name("figs")), 0o600))
			f.subject.send(hookEvent{Name: "Stop"})
		},
		done: done,
		after: func() {
			f.turn("git checkout -q rows/0/0")
			await.Until(f.b, "the conflicts to go", func() bool { return !f.listed(`"with"`)() })
		},
	}
}
