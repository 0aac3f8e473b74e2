package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"perch/internal/base/latest"
	"perch/internal/feature/github/pullowner"
	"perch/internal/tool/gh"
	"perch/sessions"
	"perch/sessions/keeper"
)

// Pulls is the sessions' pull requests, and the prompts that were held on their way to the wrong session. It does no I/O.
func (a *Actions) Pulls() latest.Reader[pullowner.Book] { return a.config.Pulls.Book() }

// PullsNamed returns the open sessions' pull requests that text names, by address or number. It does no I/O.
func (a *Actions) PullsNamed(text string) []pullowner.Pull {
	return slices.DeleteFunc(a.Pulls().Get().Find(text), func(p pullowner.Pull) bool { return !a.listed(p.Session) })
}

func (a *Actions) listed(id string) bool {
	return slices.ContainsFunc(a.Sessions().Get(), func(s sessions.Session) bool { return string(s.ID) == id })
}

// Locate is Find, and failing that, the session that made the pull request which ref names.
func (a *Actions) Locate(ref string) (sessions.Session, error) {
	s, err := a.Find(ref)
	named := a.PullsNamed(ref)
	switch {
	case err == nil || len(named) == 0:
		return s, err
	case slices.ContainsFunc(named, func(p pullowner.Pull) bool { return p.Session != named[0].Session }):
		return s, fmt.Errorf("%q is a pull request in several repositories; give its URL", ref)
	}
	return a.Find(named[0].Session)
}

// ErrHeld says that a prompt was not sent, because it is about another session's pull request. The tile has it.
var ErrHeld = errors.New("the prompt was held")

// GuardTyped is asked about each prompt typed in a terminal, and gives the reason to hold it, if there is one.
func (a *Actions) GuardTyped(ctx context.Context, id sessions.ID, text string) (reason string) {
	if reason = a.guard(ctx, id, text, true); reason != "" {
		reason = "Perch held this prompt: " + reason + ". Its tile can send it there. To keep it here, send it again."
	}
	return reason
}

func (a *Actions) guard(ctx context.Context, id sessions.ID, text string, typed bool) (reason string) {
	s, err := a.Find(string(id))
	if err != nil || !s.Can().Prompt || !a.Settings().Get().GuardPrompts {
		return ""
	}
	held, ok := a.config.Pulls.Guard(pullowner.Prompt{
		Session: string(id), Text: text, Typed: typed, Open: a.listed,
		Repos: func() []pullowner.Repo { return a.repos(ctx, cmp.Or(s.Status.Cwd, s.Dir)) },
	})
	if !ok {
		return ""
	}
	owner, _ := a.Find(held.Owner) // it was listed a moment ago
	reason = fmt.Sprintf("pull request #%d belongs to the session “%s”", held.Pull.Number, owner.Name)
	if typed { // Claude is waiting, and hands back a copy
		return reason
	}
	if err := a.config.Pulls.Flush(); err != nil {
		reason += fmt.Sprintf(", and its tile has the prompt only until Perch ends (%v)", err)
	}
	return reason
}

func (a *Actions) repos(ctx context.Context, dir string) (repos []pullowner.Repo) {
	program, err := FindGit(a.config.Env())
	if err != nil {
		return nil
	}
	remotes, _ := program.Remotes(ctx, dir) // what cannot be placed goes through
	for _, remote := range remotes {
		if repo, ok := gh.RepoOf(remote); ok {
			repos = append(repos, repo)
		}
	}
	return repos
}

var errNotHeld = errors.New("that prompt is no longer held")

// SendThere sends a held prompt to the session that owns its pull request, and deletes the copy that Claude handed back.
func (a *Actions) SendThere(ctx context.Context, held pullowner.Held) (keeper.Delivery, error) {
	delivery, err := a.sendHeld(ctx, held, held.Owner)
	if err == nil && held.Typed {
		if err := a.sessions.Address(sessions.ID(held.Session)).EmptyBox(ctx); err != nil && !errors.Is(err, keeper.ErrEnded) {
			return delivery, fmt.Errorf("the prompt was sent, but its copy is still in the terminal: %w", err)
		}
	}
	return delivery, err
}

// SendHere sends a held prompt to the session that it was meant for after all.
func (a *Actions) SendHere(ctx context.Context, held pullowner.Held) (keeper.Delivery, error) {
	if _, still := a.Pulls().Get().HeldIn(held.Session); still && held.Typed {
		if err := a.sessions.Address(sessions.ID(held.Session)).EmptyBox(ctx); err != nil {
			return keeper.Delivery{}, err
		}
	}
	return a.sendHeld(ctx, held, held.Session)
}

func (a *Actions) sendHeld(ctx context.Context, held pullowner.Held, to string) (keeper.Delivery, error) {
	if !a.config.Pulls.Release(held) { // first, so that two clicks send it once
		return keeper.Delivery{}, errNotHeld
	}
	if s, err := a.Find(to); err == nil && s.Status.Ended {
		_ = a.Restart(ctx, s.ID) // if it fails, so does the delivery
	}
	delivery, err := a.deliver(ctx, sessions.ID(to), held.Prompt)
	if err != nil {
		a.config.Pulls.Hold(held)
	}
	_ = a.config.Pulls.Flush() // a failure shows among the Problems
	return delivery, err
}

// DismissHeld takes a held prompt off its tile. A copy in the terminal stays there. It never blocks.
func (a *Actions) DismissHeld(held pullowner.Held) { a.config.Pulls.Release(held) }
