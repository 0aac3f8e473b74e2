//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"time"

	"perch/internal/e2e/await"
	"perch/internal/e2e/desktop"
	"perch/internal/e2e/rig"
)

// windows returns the terminals and the hub.
func (s *soak) windows() []desktop.Window {
	return slices.DeleteFunc(s.Desktop.Windows(), func(w desktop.Window) bool {
		title := w.Title()
		return title != hubTitle && !slices.ContainsFunc(s.actors, func(a *actor) bool { return a.WindowTitle() == title })
	})
}

func (s *soak) openTerminal() {
	const most = 3
	if len(s.windows()) >= most {
		s.closeWindow()
	}
	a := pick(s.user, s.actors[:s.mayBeSeen])
	s.Perch("focus", a.ID)
	s.Desktop.Window(a.WindowTitle())
}

func (s *soak) closeWindow() {
	if open := s.windows(); len(open) > 0 {
		pick(s.user, open).Close()
	}
}

// visitHub asks again, as a click is lost if the tray's menu changes under it.
func (s *soak) visitHub() {
	await.Until(s.t, "the hub to open", func() bool {
		s.Desktop.Tray().Choose("Open the hub")
		return await.Within(2*lull, func() bool { _, open := s.Desktop.Find(hubTitle); return open })
	})
	s.linger(s.pause)
	s.Desktop.Window(hubTitle).Close()
}

// tour has the app do all that costs something only the first time, and so is no leak.
func (s *soak) tour() {
	const reopenable = 3 // closed sessions that the tray's menu lists
	for range reopenable {
		s.replace()
		s.errands++
	}
	s.visitHub()
	s.openShell()
	a := s.actors[s.mayBeSeen] // no terminal in focus keeps it from notifying
	a.rest(s.Rig)
	await.Must(s.t, a.begin())
	s.Desktop.ForgetNotices()
	a.request("tour the orchard")
	s.Desktop.Window(pillTitle)
	s.Desktop.AwaitNotice("tour the orchard")
}

// decide settles the first request that is waiting.
func (s *soak) decide() {
	s.turns.Lock()
	defer s.turns.Unlock()
	if i := slices.IndexFunc(s.actors, (*actor).asking); i >= 0 {
		s.actors[i].settle(s.Rig, pick(s.user, []string{"allow", "deny"}))
	}
}

// The last sessions come and go. The rest, the veterans, keep one keeper throughout.
const transients = 3

func (s *soak) veterans() []*actor { return s.actors[:len(s.actors)-transients] }

// withTransient lets change have one of the last sessions to itself, with no request waiting.
func (s *soak) withTransient(change func(at int)) {
	s.turns.Lock()
	defer s.turns.Unlock()
	at := len(s.actors) - 1 - s.user.IntN(transients)
	s.actors[at].rest(s.Rig)
	change(at)
}

func (s *soak) rename() {
	s.withTransient(func(at int) {
		s.actors[at].Name = fmt.Sprintf("graft-%d", s.errands)
		s.Perch("rename", s.actors[at].ID, s.actors[at].Name)
	})
}

// replace closes a session, with its window open, and starts another.
func (s *soak) replace() {
	s.withTransient(func(at int) {
		old := s.actors[at]
		s.Perch("focus", old.ID)
		window := s.Desktop.Window(old.WindowTitle())
		s.Perch("close", old.ID)
		await.Until(s.t, "the window to go with its session", func() bool { return !window.Visible() })
		s.shells = slices.DeleteFunc(s.shells, func(sh *talliedShell) bool { return sh.parent == old.ID })
		s.actors = append(slices.Delete(s.actors, at, at+1), newActor(startPuppet(s.t, s.Rig, fmt.Sprintf("sapling-%d", s.errands))))
	})
}

func (s *soak) restart() {
	s.withTransient(func(at int) {
		a := s.actors[at]
		if s.user.IntN(2) == 0 {
			a.Await(rig.Finished)
			s.Perch("sleep", a.ID)
		}
		s.Perch("restart", a.ID)
		a.relaunched()
	})
}

// crash kills the app, sometimes again as it starts, and lets the sessions go on alone for a while.
func (s *soak) crash() {
	for again := true; again; s.kills++ {
		s.Kill()
		s.linger(s.pause)
		again = s.user.IntN(3) == 0
		if again {
			s.Spawn()
			s.linger(300 * time.Millisecond)
		}
	}
	await.Until(s.t, "the windows to go with the app", func() bool { return len(s.Desktop.Windows()) <= 1 }) // the panel stays
	s.Launch()
	s.Desktop.Window(sidebarTitle)
}
