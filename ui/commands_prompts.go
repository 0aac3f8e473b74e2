package ui

import (
	"fmt"
	"time"

	"perch/internal/api"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/service"
	"perch/sessions"
	"perch/ui/dialog"
)

func (c *commands) LocalTime(got func(time.Time)) {
	c.run("The time could not be read", func() error {
		now, err := api.LocalTime.Call(c.ctx, c.machine)
		if err == nil {
			c.onUI(func() { got(now) })
		}
		return err
	})
}

func (c *commands) SavePrompt(p prompts.Prompt, done func(error)) {
	c.run("", c.thenDone(discarding(c, api.SavePrompt, p), done))
}

func (c *commands) StartPrompt(start service.PromptStart, done func(error)) {
	c.run("", fetching(c, api.StartPrompt, start, func(s sessions.Session, err error) {
		if done != nil {
			done(err)
		}
		if err == nil {
			c.Open(s.ID)
		} else if done == nil {
			c.showFailure("The prompt could not be started", err)
		}
	}))
}

// RunNow opens no window, as a slot would not. It tells of a run that left no tile to say what happened.
func (c *commands) RunNow(id prompts.ID) {
	c.run("The prompt was not run", func() error {
		run, err := api.RunNow.Call(c.ctx, c.machine, id)
		if err == nil && run.Outcome != schedule.Started && run.Session == "" {
			return fmt.Errorf("%s: %s", run.Outcome, run.Reason)
		}
		return err
	})
}

func (c *commands) PausePrompt(id prompts.ID, paused bool) {
	c.runInOrder("The prompt could not be saved", calling(c, api.PausePrompt, service.PromptPause{Prompt: id, Paused: paused}))
}

func (c *commands) RemovePrompt(p prompts.Prompt) {
	c.ask(dialog.Question{
		Title: "Remove prompt", Heading: "Remove the saved prompt “" + p.Name + "”?", Agree: "Remove", Risky: true,
		Detail: "Its text, schedule and history are lost. Its sessions stay.",
		Agreed: func() {
			c.run("The prompt could not be removed", calling(c, api.RemovePrompt, p.ID))
		},
	})
}
