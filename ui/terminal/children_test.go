package terminal

import (
	"context"
	"errors"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"perch/internal/api"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/palette"
)

func (f *fixture) view() *View { return f.window().view }

func childOf(id sessions.ID, role sessions.Role) sessions.Session {
	return sessions.Session{ID: id, Name: string(id), Parent: "one", Role: role, PID: 300}
}

func (f *fixture) setChildren(list ...sessions.Session) {
	f.children.Set(list)
	f.settle()
}

// wantTabs lists the tabs, with the open one in brackets.
func (f *fixture) wantTabs(want string) {
	f.Helper()
	var tabs []string
	for _, c := range f.view().children {
		if c == f.view().open {
			tabs = append(tabs, "["+c.tab.String()+"]")
		} else {
			tabs = append(tabs, c.tab.String())
		}
	}
	equal(f, "the tabs", strings.Join(tabs, " "), want)
}

// wantInputs checks what each program got since the last check.
func (f *fixture) wantInputs(want string) {
	f.Helper()
	var got []string
	for _, v := range f.viewers {
		if len(v.inputs) > 0 {
			got = append(got, string(v.id)+":"+strings.Join(v.inputs, ""))
		}
		v.inputs = nil
	}
	equal(f, "the input", strings.Join(got, " "), want)
}

func (f *fixture) wantKeyboard(id string) {
	f.Helper()
	f.typeText("x")
	f.wantInputs(id + ":x")
}

func TestWhatIsTypedBeforeAShellExistsGoesToThatShell(t *testing.T) {
	withWindow(t, func(f *fixture) {
		shell, answer := childOf("Shell", sessions.RoleShell), make(chan struct{})
		api.OpenShell.Handle(f.windows.host.Machine, func(context.Context, sessions.ID) (sessions.Session, error) {
			<-answer
			return shell, nil
		})
		f.view().OpenShell()
		f.typeText("ls")
		f.setChildren(shell) // the list may be ahead of the answer
		f.wantTabs("[Shell]")
		close(answer)
		f.settle()
		f.wantTabs("[Shell]")
		f.wantInputs("Shell:ls")

		f.chord(palette.ShellKey)
		f.wantTabs("Shell")
		f.wantKeyboard("one")
		f.view().OpenShell()
		f.wantKeyboard("Shell")
		f.chord(palette.CloseKey)
		f.wantCall("close Shell")
		f.setChildren()
		f.wantKeyboard("one")
		equal(f, "the agent's rows", f.grid().cells.Rows, openRows)
	})
}

func TestWhatIsTypedToAnUnreachableShellIsNotReplayed(t *testing.T) {
	withWindow(t, func(f *fixture) {
		shell := childOf("Shell@build", sessions.RoleShell)
		lost := shell
		lost.PID, lost.Status.State, f.refusal = 0, status.Unreachable, api.Unreachable("build")
		f.setChildren(lost)
		f.view().OpenShell()
		f.settle()
		equal(f, "its banner", f.view().open.pane.banner.title.String(), "build is unreachable")
		f.typeText("rm crop")
		shell.Connection, f.refusal = 1, nil
		f.setChildren(shell)
		f.wantKeyboard("Shell@build")
	})
}

func TestAShellThatCannotStartSaysWhyAndSendsNothingToTheAgent(t *testing.T) {
	withWindow(t, func(f *fixture) {
		api.OpenShell.Handle(f.windows.host.Machine, func(context.Context, sessions.ID) (sessions.Session, error) {
			return sessions.Session{}, errors.New("the folder is gone")
		})
		f.view().OpenShell()
		f.typeText("ls")
		f.settle()
		f.wantTabs("")
		equal(f, "the header", f.pane().header.detail.String(), "Could not open a shell: the folder is gone")
		f.wantKeyboard("one")
	})
}

func TestChildrenStayClosedAndUnattachedUntilCalledFor(t *testing.T) {
	withWindow(t, func(f *fixture) {
		first, second, run := childOf("a", sessions.RoleShell), childOf("b", sessions.RoleShell), childOf("Run", sessions.RoleRun)
		run.Ports = []int{4120}
		stranger := childOf("c", sessions.RoleShell)
		stranger.Parent = "two"
		f.setChildren(first, run, stranger, second)
		f.wantTabs("a Run :4120 b")
		equal(f, "the viewers", len(f.viewers), 1)

		f.chord(fyne.KeyUp)
		f.wantKeyboard("b")
		f.chord(fyne.KeyDown)
		f.wantKeyboard("one")
		test.Tap(f.view().children[2].tab)
		f.setChildren(first, run)
		f.wantTabs("[a] Run :4120")
		f.wantKeyboard("a")
	})
}

func TestRunShowsItsOutputAndLeavesTheKeyboardWithTheAgent(t *testing.T) {
	withWindow(t, func(f *fixture) {
		run := childOf("Run", sessions.RoleRun)
		api.Run.Handle(f.windows.host.Machine, func(context.Context, sessions.ID) (sessions.Session, error) {
			f.children.Set([]sessions.Session{run})
			return run, f.called("run")
		})
		f.view().Run()
		f.wantCall("run")
		f.wantTabs("[Run]")
		f.wantKeyboard("one")

		failed := run
		failed.PID, failed.Status = 0, status.Snapshot{State: status.Error, Ended: true}
		f.setChildren(failed)
		f.wantTabs("[Run failed]")
		viewers := len(f.viewers)
		test.Tap(f.view().open.pane.banner.steps.buttons[0])
		f.settle()
		f.wantTabs("[Run]")
		equal(f, "the viewers", len(f.viewers), viewers+1)
	})
}

func TestDraggingTheEdgeLeavesRoomForBothTerminals(t *testing.T) {
	withWindow(t, func(f *fixture) {
		f.setChildren(childOf("a", sessions.RoleShell))
		f.view().OpenShell()
		height := f.view().Size().Height
		for to, want := range map[float32]float32{300: 300, -50: minPaneHeight, height: float32(int(height - minPaneHeight))} {
			f.view().tabs.divider.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{AbsolutePosition: fyne.NewPos(0, f.view().top()+to+0.5)}})
			equal(f, "the agent's height", f.pane().Size().Height, want)
		}
	})
}

func TestTheSetupShowsWhileTheAgentWaitsForIt(t *testing.T) {
	withWindow(t, func(f *fixture) {
		api.SkipSetup.Handle(f.windows.host.Machine, func(_ context.Context, id sessions.ID) error { return f.called("skip", string(id)) })
		setup, banner := childOf("Setup", sessions.RoleSetup), f.pane().banner
		f.change(func(s *sessions.Session) {
			s.PID, s.Preparing, s.Status = 0, true, status.Snapshot{State: status.Starting, Tail: "Fetching main"}
		})
		equal(f, "the banner", banner.cause.String(), "Fetching main")
		f.setChildren(setup)
		f.wantTabs("[Setup]")
		f.wantKeyboard("Setup")

		setup.PID, setup.Status = 0, status.Snapshot{State: status.Error, Ended: true}
		f.setChildren(setup)
		f.change(func(s *sessions.Session) { s.Status = setup.Status })
		f.wantTabs("[Setup failed]")
		banner.steps.buttons[1].Tapped(nil)
		f.wantCall("skip one")

		f.setChildren(childOf("Retried", sessions.RoleSetup))
		f.wantTabs("[Retried]")
		f.setChildren()
		f.change(func(s *sessions.Session) {
			s.PID, s.Preparing, s.Status = 101, false, status.Snapshot{State: status.Idle}
		})
		f.wantTabs("")
		f.wantKeyboard("one")
		equal(f, "the rows that the agent gets", f.viewer().sizes[0].Rows, openRows)
	})
}
