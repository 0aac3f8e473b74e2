package app

import (
	"context"
	"sync"
	"time"

	"perch/internal/base/latest"
	"perch/internal/service"
	"perch/persist"
	"perch/sessions/agent/agents"
)

// watchedFile is a file whose faults are the app's problems.
type watchedFile struct {
	persist.Watched
	// meanwhile says what its fault holds up.
	meanwhile string
}

func (p parts) editedFiles() []watchedFile {
	return []watchedFile{
		{p.settings.File(), "changes to settings are not saved"},
		{p.workspaces.ListFile(), "no session starts, as it might act as somebody else"},
		{p.prompts.File(), "no saved prompt runs"},
		{p.boards.Files()[0], "no board is shown or changed"},
	}
}

func (p parts) stateFiles() []watchedFile {
	return []watchedFile{
		{p.workspaces.MembersFile(), "a session does not start if it might act as somebody else"},
		{p.boards.Files()[1], "no card can be started"},
		{p.scheduler.Files()[0], "no scheduled run starts"},
		{p.worktrees.Files()[0], "no worktree is made or removed"},
	}
}

func relay(ctx context.Context, background *sync.WaitGroup, a *service.Actions, topic string, fault latest.Reader[error], fix string) {
	a.Report(topic, fault.Get(), fix) // ahead of the first command
	background.Go(func() {
		for err := range fault.Watch(ctx) {
			a.Report(topic, err, fix)
		}
	})
}

// follow reports a file's faults and tries it again while it has one, until ctx ends.
func (f watchedFile) follow(ctx context.Context, background *sync.WaitGroup, a *service.Actions, ifWarned string) {
	relay(ctx, background, a, f.Path(), f.Fault(), "Until this is mended, "+f.meanwhile+".")
	relay(ctx, background, a, f.Path()+" warning", f.Warning(), ifWarned)
	background.Go(func() { persist.Retry(ctx, f) })
}

// followState is follow for a file that only Perch writes.
func (f watchedFile) followState(ctx context.Context, background *sync.WaitGroup, a *service.Actions) {
	f.follow(ctx, background, a, "Check that nothing is missing.")
}

// watchForProblems keeps the app's problems up to date, and takes in edits to files, until ctx ends.
func (p parts) watchForProblems(ctx context.Context, background *sync.WaitGroup, a *service.Actions) {
	var edited []persist.Watched
	for _, file := range p.editedFiles() {
		file.follow(ctx, background, a, "") // an unknown key is only a note
		edited = append(edited, file)
	}
	for _, file := range p.stateFiles() {
		file.followState(ctx, background, a)
	}
	relay(ctx, background, a, "settings", p.settings.SaveError(), "Until this is mended, changes to settings are not saved.")
	relay(ctx, background, a, "saving", p.sessions.SaveError(), "Sessions keep running, but changes to the list are not saved until this is mended.")

	background.Go(func() { a.FollowWorkspaces(ctx) })
	background.Go(func() {
		if err := persist.Watch(ctx, edited...); err != nil {
			p.log.Warn("edits to files are not noticed at once", "error", err)
		}
	})
	background.Go(func() {
		env, err := p.login()
		a.Report("login shell", err, "Perch's own git and gh go without it until you mend that and start Perch again.")
		for ctx.Err() == nil { // so that the notice goes once the user has followed it
			_, err := agents.Default().Find(env)
			if a.Report("claude", err, agents.Default().InstallAdvice()); err == nil {
				return
			}
			select {
			case <-ctx.Done():
			case <-time.After(3 * time.Second):
			}
		}
	})
}
