package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"perch/internal/feature/github/pullowner"
	"perch/internal/tool/gh"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/keeper"
)

// ErrHeld says that a prompt was not sent, because it is about another session's pull request. The tile has it.
var ErrHeld = errors.New("the prompt was held")

// checkTyped is asked about each prompt typed in a terminal, and gives the reason to hold it, if there is one.
func (svc *Sending) checkTyped(ctx context.Context, id sessions.ID, text string) string {
	reason := svc.hold(ctx, Message{id, text}, true)
	if reason == "" {
		return ""
	}
	return "Perch held this prompt: " + reason + ". Its tile can send it there. To keep it here, send it again."
}

// hold keeps a prompt on the session's tile if it names another session's pull request, and says why.
func (svc *Sending) hold(ctx context.Context, m Message, typed bool) (reason string) {
	s, err := svc.state.Session(m.Session)
	if err != nil || !s.Can().Prompt || !svc.settings.Get().GuardPrompts {
		return ""
	}
	held, ok := svc.owners.CheckPrompt(pullowner.Prompt{
		Session: string(s.ID), Text: m.Text, Typed: typed, Open: svc.state.isOpen,
		Repos: func() []pullowner.Repo { return svc.repos(ctx, s) }, Elsewhere: svc.pullsElsewhere(),
	})
	if !ok {
		return ""
	}
	owner, _ := svc.state.Session(sessions.ID(held.Owner)) // it was listed a moment ago
	reason = fmt.Sprintf("pull request #%d belongs to the session “%s”", held.Pull.Number, owner.Name)
	if typed { // the agent is waiting, and hands back a copy
		return reason
	}
	if err := svc.owners.Flush(); err != nil {
		reason += fmt.Sprintf(", and its tile has the prompt only until Perch ends (%v)", err)
	}
	return reason
}

func (svc *Sending) repos(ctx context.Context, s sessions.Session) (repos []pullowner.Repo) {
	if isRemote(s.ID) {
		return svc.remote.Repos(ctx, s.ID)
	}
	program, err := svc.accounts.git()
	if err != nil {
		return nil
	}
	remotes, _ := program.Remotes(ctx, cmp.Or(s.Status.Cwd, s.Dir)) // what cannot be placed goes through
	for _, remote := range remotes {
		if repo, ok := gh.RepoOf(remote); ok {
			repos = append(repos, repo)
		}
	}
	return repos
}

var errNotHeld = errors.New("that prompt is no longer held")

// SendThere sends a held prompt to the session that owns its pull request, and deletes the copy that the agent handed back.
func (svc *Sending) SendThere(ctx context.Context, held pullowner.HeldPrompt) (agent.Delivery, error) {
	if err := svc.checkOnlyText(held); err != nil {
		return agent.Delivery{}, err
	}
	delivery, err := svc.sendHeld(ctx, held, held.Owner)
	if err == nil && held.Typed {
		if err := svc.manager.Address(sessions.ID(held.Session)).EmptyBox(ctx); err != nil && !errors.Is(err, keeper.ErrEnded) {
			return delivery, fmt.Errorf("the prompt was sent, but its copy is still in the terminal: %w", err)
		}
	}
	return delivery, err
}

// SendHere sends a held prompt to the session that it was meant for after all.
func (svc *Sending) SendHere(ctx context.Context, held pullowner.HeldPrompt) (agent.Delivery, error) {
	if err := svc.checkOnlyText(held); err != nil {
		return agent.Delivery{}, err
	}
	if _, still := svc.state.PullOwners.Get().HeldIn(held.Session); still && held.Typed {
		if err := svc.manager.Address(sessions.ID(held.Session)).EmptyBox(ctx); err != nil {
			return agent.Delivery{}, err
		}
	}
	return svc.sendHeld(ctx, held, held.Session)
}

func (svc *Sending) checkOnlyText(held pullowner.HeldPrompt) error {
	if s, err := svc.state.Session(sessions.ID(held.Session)); err == nil && held.Typed && s.Agent().HasImages(held.Prompt) {
		return errors.New("the prompt has pasted images, which sending it from here would lose; submit it again in a terminal")
	}
	return nil
}

func (svc *Sending) sendHeld(ctx context.Context, held pullowner.HeldPrompt, to string) (agent.Delivery, error) {
	if !svc.owners.Release(held) { // first, so that two clicks send it once
		return agent.Delivery{}, errNotHeld
	}
	if s, err := svc.state.Session(sessions.ID(to)); err == nil && s.Status.Ended {
		_ = svc.sessions.restart(ctx, s.ID) // if it fails, so does the delivery
	}
	delivery, err := svc.deliver(ctx, Message{sessions.ID(to), held.Prompt}, false)
	if err != nil {
		svc.owners.Hold(held)
	}
	_ = svc.owners.Flush() // a failure shows among the Problems
	return delivery, err
}

// DismissHeld takes a held prompt off its tile. A copy in the terminal stays there. It does no I/O.
func (svc *Sending) DismissHeld(_ context.Context, held pullowner.HeldPrompt) error {
	svc.owners.Release(held)
	return nil
}
