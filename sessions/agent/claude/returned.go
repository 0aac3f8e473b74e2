package claude

import (
	"context"
	"time"

	"perch/sessions/agent"
	"perch/sessions/status"
)

// askAboutPrompt asks the app about a prompt that the user typed. With a reason, Claude returns it to the input box.
func (f *follower) askAboutPrompt(prompt string) (reason string) {
	typed := false
	f.keeper.Update(func(now time.Time) { typed = f.machine.TypedByUser(prompt, now) })
	if !typed {
		return ""
	}
	reason = f.keeper.Ask(agent.Question{About: agent.AboutPrompt, Text: prompt})
	if reason != "" {
		f.returned.Store(&prompt)
		f.keeper.Update(f.machine.PromptReturned)
	}
	return reason
}

func (f *follower) EraseReturnedPrompt(ctx context.Context) error {
	const returnedWithin = 500 * time.Millisecond
	select {
	case <-time.After(returnedWithin):
	case <-ctx.Done():
		return agent.ErrEnded
	}
	untouched := false
	f.keeper.Update(func(now time.Time) {
		untouched = f.machine.HasOnlyReturnedPrompt() && f.machine.Snapshot().WaitReason() != status.DialogUp
		if untouched {
			f.machine.Emptied(now)
		}
	})
	if !untouched {
		return nil
	}
	return f.keeper.Write(backspaces(*f.returned.Load()))
}
