package ui

import (
	"fmt"
	"time"

	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/service"
	"perch/ui/dialog"
)

func (c viewCommands) LocalTime(got func(time.Time)) {
	go func() {
		now := c.actions.LocalTime()
		c.onUI(func() { got(now) })
	}()
}

func (c viewCommands) SavePrompt(p prompts.Prompt, done func(error)) {
	go func() {
		_, err := c.actions.SavePrompt(c.ctx, p)
		c.onUI(func() { done(err) })
	}()
}

func (c viewCommands) StartPrompt(start service.PromptStart, done func(error)) {
	c.run("The prompt could not be started", func() error {
		id, err := c.actions.StartPrompt(c.ctx, start)
		if err == nil {
			defer c.onUI(func() { c.Open(id) })
		}
		if done == nil {
			return err
		}
		c.onUI(func() { done(err) })
		return nil
	})
}

// RunNow opens no window, as a slot would not. It tells of a run that left no tile to say what happened.
func (c viewCommands) RunNow(id prompts.ID) {
	c.run("The prompt was not run", func() error {
		run, err := c.actions.RunNow(c.ctx, id)
		if err == nil && run.Outcome != schedule.Started && run.Session == "" {
			return fmt.Errorf("%s: %s", run.Outcome, run.Reason)
		}
		return err
	})
}

func (c viewCommands) PausePrompt(id prompts.ID, paused bool) {
	c.runInOrder("The prompt could not be saved", func() error { return c.actions.PausePrompt(c.ctx, id, paused) })
}

func (c viewCommands) RemovePrompt(p prompts.Prompt) {
	c.ask(dialog.Question{
		Title: "Remove prompt", Heading: "Remove the saved prompt “" + p.Name + "”?", Agree: "Remove", Risky: true,
		Detail: "Its text, schedule and history are lost. Its sessions stay.",
		Agreed: func() {
			c.run("The prompt could not be removed", func() error { return c.actions.RemovePrompt(c.ctx, p.ID) })
		},
	})
}
