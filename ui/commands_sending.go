package ui

import (
	"errors"
	"slices"

	"perch/internal/api"
	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/decision"
)

func (c *commands) Request(id sessions.ID, request string, got func(decision.Request, error)) {
	c.run("", fetching(c, api.Show, service.Item{Session: id, ID: request}, got))
}

func (c *commands) Memory(id sessions.ID, got func(uint64, error)) {
	c.run("", fetching(c, api.SessionMemory, id, got))
}

func (c *commands) Answer(id sessions.ID, request string, answer decision.Answer, failed func()) {
	answering := calling(c, api.Answer, service.RequestAnswer{Request: service.Item{Session: id, ID: request}, Answer: answer})
	c.run("Your answer could not be sent", func() error { return c.onFailure(answering(), failed) })
}

func (c *commands) Send(id sessions.ID, text string, failed func()) {
	c.run("Your reply could not be sent", func() error {
		_, err := api.Send.Call(c.ctx, c.machine, service.Message{Session: id, Text: text})
		if errors.Is(err, service.ErrHeld) { // the tile shows it
			return nil
		}
		return c.onFailure(err, failed)
	})
}

// onFailure calls failed on the UI thread if there is an error, which it passes on.
func (c *commands) onFailure(err error, failed func()) error {
	if err != nil {
		c.onUI(failed)
	}
	return err
}

func (c *commands) Broadcast(ids []sessions.ID, text string, done func([]service.Sent)) {
	c.run("", fetching(c, api.Broadcast, service.Broadcast{Sessions: ids, Text: text}, func(sent []service.Sent, err error) {
		if err != nil {
			sent = slices.Repeat([]service.Sent{{Failure: err.Error()}}, len(ids))
		}
		done(sent)
	}))
}

func (c *commands) SendAnyway(id sessions.ID, queued string) {
	c.run("The prompt could not be sent", calling(c, api.SendAnyway, service.Item{Session: id, ID: queued}))
}

func (c *commands) CancelSend(id sessions.ID, queued string) {
	c.run("The prompt could not be cancelled", calling(c, api.CancelSend, service.Item{Session: id, ID: queued}))
}

const heldFailure = "There was a problem sending the held prompt"

func (c *commands) SendThere(held pullowner.HeldPrompt) {
	c.run(heldFailure, discarding(c, api.SendThere, held))
}
func (c *commands) SendHere(held pullowner.HeldPrompt) {
	c.run(heldFailure, discarding(c, api.SendHere, held))
}

func (c *commands) DismissHeld(held pullowner.HeldPrompt) {
	c.run("The held prompt could not be dismissed", calling(c, api.DismissHeld, held))
}
