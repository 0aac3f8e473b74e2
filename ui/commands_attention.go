package ui

import (
	"cmp"
	"errors"

	"perch/internal/api"
	"perch/internal/base/procid"
	"perch/internal/feature/settings"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/dialog"
	"perch/ui/present"
)

func (c *commands) ContinueAll() {
	c.run("Not every turn could be continued", func() error {
		continued, err := api.ContinueAll.Call(c.ctx, c.machine)
		return cmp.Or(err, continued.Err())
	})
}

func (c *commands) TakeOver(outside service.OutsideSession) { c.takeOver(outside, func() {}) }

// takeOver calls agreed if the user does.
func (c *commands) takeOver(outside service.OutsideSession, agreed func()) {
	c.ask(dialog.Question{
		Title: "Take over", Heading: "Take over “" + present.ShortName(sessions.Session{Name: outside.Name}) + "”?", Agree: "Take over", Risky: true,
		Detail: present.TakeOverDetail(outside),
		Agreed: func() {
			agreed()
			c.run("The session could not be taken over", func() error { return c.adopt(outside) })
		},
	})
}

// adopt shows the session only if it came at once. Later, the user is busy with something else.
func (c *commands) adopt(outside service.OutsideSession) error {
	s, err := api.Adopt.Call(c.ctx, c.machine, outside.Process)
	switch {
	case errors.Is(err, service.ErrNotAdopted):
		return nil
	case err != nil || !outside.AtRest():
		return err
	}
	return api.Focus.Call(c.ctx, c.machine, string(s.ID))
}

func (c *commands) CancelTakeOver(process procid.ID) {
	c.run("The take-over could not be cancelled", calling(c, api.CancelAdopt, process))
}

func (c *commands) HideOutside() { c.save(func(s *settings.Settings) { s.HideOutsideSessions = true }) }
