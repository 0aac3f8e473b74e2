package ui

import (
	"slices"
	"strings"

	"perch/internal/api"
	"perch/internal/base/qualified"
	"perch/internal/feature/settings"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/kit"
	"perch/ui/palette"
	"perch/ui/present"
)

func (c *commands) Open(id sessions.ID) {
	c.run("The terminal could not be opened", calling(c, api.Focus, string(id)))
}

func (c *commands) Rename(id sessions.ID, name string) {
	c.runInOrder("The session could not be renamed", calling(c, api.Rename, service.Renaming{Session: id, Name: name}))
}

func (c *commands) Move(id sessions.ID, index int) {
	c.runInOrder("The session could not be moved", calling(c, api.Move, service.Moving{Session: id, Index: index}))
}

func (c *commands) NewSession() { c.NewSessionIn("") }

func (c *commands) NewSessionIn(id workspace.ID) {
	c.newSession.Show(c.ctx, settings.Place{Workspace: string(id)})
}

func (c *commands) recentFolders() []string { return c.settings.Current().Get().RecentFolders }

func (c *commands) rememberChoices(chosen settings.NewSession) {
	c.runInOrder("The choice could not be saved", func() error {
		return c.settings.Update(func(s *settings.Settings) { s.NewSession = chosen })
	})
}

func (c *commands) Restart(id sessions.ID) {
	c.confirm(c.only(id), sessions.Session.RestartWarning, dialog.Question{
		Title: "Restart session", Heading: "Restart this session and stop its work?", Agree: "Restart",
		Agreed: func() { c.restart(id, sessions.Restart{}) },
	})
}

func (c *commands) restart(id sessions.ID, how sessions.Restart) {
	c.run("The session could not be restarted", func() error {
		s, err := api.Restart.Call(c.ctx, c.machine, service.Restarting{Session: id, Restart: how})
		if err == nil {
			c.onUI(func() { c.offerReplacement(s) })
		}
		return err
	})
}

// offerReplacement asks about what a session could not start without, if anything.
func (c *commands) offerReplacement(s sessions.Session) {
	name := "“" + present.ShortName(s) + "”"
	switch s.Missing {
	case sessions.MissingConversation:
		c.ask(dialog.Question{
			Title: "Restart session", Heading: "Begin a new conversation in " + name + "?", Agree: "Begin a new one", Risky: true,
			Detail: "The transcript of its conversation is missing. Claude Code deletes them after 30 days by default.",
			Agreed: func() { c.restart(s.ID, sessions.Restart{Fresh: true}) },
		})
	case sessions.MissingFolder:
		c.ask(dialog.Question{
			Title: "Restart session", Heading: "Has the folder of " + name + " moved?", Agree: "Choose the folder…",
			Detail: "There is no folder at " + present.Folder(s.Dir, "") + ".",
			Agreed: func() {
				c.browse(qualified.Machine(s.ID), c.recentFolders(), func(dir string) { c.restart(s.ID, sessions.Restart{Dir: dir}) })
			},
		})
	}
}

func (c *commands) Reopen(id sessions.ID) {
	c.run("The session could not be reopened", discarding(c, api.Reopen, id))
}

func (c *commands) Close(id sessions.ID, answered func()) {
	c.confirm(c.only(id), sessions.Session.CloseWarning, dialog.Question{
		Title: "Close session", Heading: "Close this session and stop its work?", Agree: "Close session", Answered: answered,
		Agreed: func() {
			c.run("The session could not be closed", calling(c, api.Close, id))
		},
	})
}

func (c *commands) only(id sessions.ID) []sessions.Session {
	s, _ := c.machine.Session(id) // one that has gone has no work to lose
	return []sessions.Session{s}
}

func (c *commands) Quit() {
	all := c.machine.Sessions.Get()
	q := dialog.Question{
		Title: "Quit Perch", Heading: "Stop every session until Perch starts again?", Agree: "Quit",
		Agreed: func() {
			c.run("Some changes could not be saved", func() error { return api.Quit.Call(c.ctx, c.machine) })
		},
	}
	elsewhere := service.StillRunning(all)
	if elsewhere == "" {
		c.confirm(all, sessions.Session.QuitWarning, q)
		return
	}
	here := slices.DeleteFunc(slices.Clone(all), func(s sessions.Session) bool { return qualified.Machine(s.ID) != "" })
	q.Heading = "Quit, and stop only this machine’s sessions?"
	q.Detail = strings.TrimSpace(present.Interrupted(here, sessions.Session.QuitWarning) + "\n" + elsewhere)
	c.ask(q)
}

// confirm asks only if one of the sessions about to end is in the middle of something.
func (c *commands) confirm(ending []sessions.Session, atStake func(sessions.Session) string, q dialog.Question) {
	q.Detail = present.Interrupted(ending, atStake)
	if q.Detail == "" {
		q.Agreed()
		return
	}
	c.ask(q)
}

func (c *commands) sessionTable(id sessions.ID) kit.Commands {
	return palette.SessionTable(c.machine.State, c, id)
}

func (c *commands) Call(action api.Action[sessions.ID], id sessions.ID, failure string) {
	c.run(failure, calling(c, action, id))
}
