package terminal

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"perch/internal/api"
	"perch/sessions"
	"perch/sessions/status"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/present"
)

// A child is a shell or a command that runs beside the agent, as a tab of the view's panel.
type child struct {
	// session has no id until the app has answered the request to start it.
	session sessions.Session
	listed  bool // it has been seen in the app's list, so its absence means that it has gone
	tab     *kit.Segment
	pane    *pane
	started bool // the pane is attached, which it is not until it is first shown
}

func (v *View) addChild(s sessions.Session) *child {
	c := &child{session: s, pane: newPane(v.agent.ctx, v.windows.host, viewHolder{v})}
	c.tab = kit.NewSegment(s.Name, func() { v.goTo(c) })
	c.pane.header.hideTitle()
	c.pane.grid.paused = true
	c.pane.grid.program = &typeahead{}
	v.children = append(v.children, c)
	return c
}

// removeChild leaves another shell in the place of one, if there is any.
func (v *View) removeChild(c *child) {
	v.children = slices.DeleteFunc(v.children, func(other *child) bool { return other == c })
	if v.open == c {
		v.open = nil
		if c.session.Role == sessions.RoleShell {
			v.open = v.lastChild(sessions.RoleShell)
		}
	}
	c.pane.stop()
}

func (v *View) lastChild(role sessions.Role) *child {
	for _, c := range slices.Backward(v.children) {
		if c.session.Role == role {
			return c
		}
	}
	return nil
}

// syncChildren gives each of the session's children a tab.
func (v *View) syncChildren() {
	list := sessions.ChildrenOf(v.windows.host.Machine.Children.Get(), v.id)
	for _, c := range slices.Clone(v.children) {
		if s, found := sessions.ByID(list, c.session.ID); found {
			c.session, c.listed = s, true
		} else if c.listed {
			v.removeChild(c)
		}
	}
	for _, s := range list {
		known := slices.ContainsFunc(v.children, func(c *child) bool {
			return c.session.ID == s.ID || c.session.ID == "" && c.session.Role == s.Role
		})
		if !known {
			v.addChild(s).listed = true
		}
	}
}

// followSetup opens the setup's tab as soon as it has one. That goes again when the agent starts.
func (v *View) followSetup() {
	if setup := v.lastChild(sessions.RoleSetup); setup != nil && setup != v.setup {
		v.setup, v.open, v.preferred = setup, setup, setup.pane
	}
}

func (c *child) show(inSight bool) {
	s := c.session
	launching := s.PID == 0 && !s.Status.Ended && s.Status.State != status.Unreachable // its keys are kept for it
	if !c.started && (!inSight || launching) {
		return
	}
	c.pane.grid.setPaused(!inSight)
	if !inSight {
		return
	}
	c.pane.about = present.ChildCommand(s)
	c.pane.update(s, "")
	if !c.started {
		c.started = true
		c.pane.start()
	}
}

// goTo opens a child's tab and gives it the keyboard. Nil stands for the agent, and closes nothing.
func (v *View) goTo(c *child) {
	v.leaveSide()
	v.preferred = v.agent
	if c != nil {
		v.open, v.preferred = c, c.pane
	}
	v.showChildren()
	v.TakeKeyboard()
}

func (v *View) closePanel() {
	v.open = nil
	v.goTo(nil)
}

func (v *View) togglePanel() {
	if v.open != nil {
		v.closePanel()
	} else {
		v.goTo(v.children[len(v.children)-1])
	}
}

// stepTerminal moves the keyboard through the agent and then each tab.
func (v *View) stepTerminal(by int) {
	all := append([]*child{nil}, v.children...)
	at := slices.IndexFunc(v.children, func(c *child) bool { return c.pane == v.preferred }) + 1
	v.goTo(all[(at+by+len(all))%len(all)])
}

// OpenShell gives the keyboard to a shell, and starts one if the session has none.
func (v *View) OpenShell() {
	switch shell := v.lastChild(sessions.RoleShell); {
	case shell == nil:
		v.newShell()
	case v.open != nil && v.open.session.Role == sessions.RoleShell:
		v.goTo(v.open)
	default:
		v.goTo(shell)
	}
}

// newShell takes the keyboard before the shell exists, so that a command typed at once is never sent to the agent.
func (v *View) newShell() {
	c := v.addChild(sessions.Session{Name: "Shell", Role: sessions.RoleShell})
	v.goTo(c)
	v.startChild(c, "open a shell", api.OpenShell)
}

// Run starts the workspace's run command and shows its tab. The keyboard stays with the agent.
func (v *View) Run() {
	c := v.lastChild(sessions.RoleRun)
	if c == nil {
		c = v.addChild(sessions.Session{Name: "Run", Role: sessions.RoleRun})
	}
	v.open = c
	if v.sideCovers() {
		v.hideSide()
	}
	v.showChildren()
	v.startChild(c, "run", api.Run)
}

func (v *View) startChild(c *child, what string, start api.Call[sessions.ID, sessions.Session]) {
	go func() {
		s, err := start.Call(context.WithoutCancel(v.agent.ctx), v.windows.host.Machine, v.id)
		kit.DoAndWait(v.agent.ctx, func() {
			if err != nil {
				v.agent.showError(what, err)
			}
			switch {
			case c.session.ID != "":
			case err != nil:
				v.removeChild(c)
			default:
				c.session = s
			}
			v.update()
		})
	}()
}

func (v *View) closeChild() {
	if v.open != nil && v.open.listed {
		v.windows.host.Close(v.open.session.ID)
	}
}

func (v *View) childCommands() kit.Commands {
	table := kit.Commands{{Label: "New shell", Run: v.newShell}}
	if len(v.children) > 0 {
		table = append(table,
			kit.Command{Label: "Next terminal", Chords: kit.On(fyne.KeyDown), Run: func() { v.stepTerminal(1) }},
			kit.Command{Label: "Previous terminal", Chords: kit.On(fyne.KeyUp), Run: func() { v.stepTerminal(-1) }},
		)
	}
	if v.open == nil {
		return table
	}
	hide := kit.Command{Label: "Hide " + v.open.session.Name, Run: v.closePanel}
	end := kit.Command{Label: "Close " + v.open.session.Name, Run: v.closeChild}
	if v.preferred == v.open.pane {
		end.Chords = kit.On(palette.CloseKey) // there it must not close the whole session
		if v.open.session.Role == sessions.RoleShell {
			hide.Chords = kit.On(palette.ShellKey)
		}
	}
	return append(table, hide, end)
}
