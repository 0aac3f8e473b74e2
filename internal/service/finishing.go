package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"perch/internal/base/keylock"
	"perch/internal/feature/github"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
	"perch/sessions/agent"
)

// Finishing takes a session's work from done to merged: it commits, merges, pushes and cleans up.
type Finishing struct {
	state     *State
	accounts  *Accounts
	sessions  *Sessions
	sending   *Sending
	worktrees *Worktrees
	github    *GitHub
	owners    *PullOwners
	monitor   *git.Monitor

	// busy has a lock for each checkout, and landing one for each repository.
	busy, landing keylock.Map
}

// StepRequest is a step that git takes: StepCommit, StepSync, StepLand, StepPush or StepCreatePull.
type StepRequest struct {
	Session sessions.ID `json:"session"`
	Step    Step        `json:"step"`
	// Text is for a commit, a squash or a pull request. The last two are given a draft if it has no title.
	Text   Text `json:"text"`
	Squash bool `json:"squash,omitempty"`
	Draft  bool `json:"draft,omitempty"`
}

// Text describes a change.
type Text struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

func (t Text) message() string { return strings.TrimSpace(t.Title + "\n\n" + t.Body) }

// StepEvent is a line of a step's output or, last of all, its result.
type StepEvent struct {
	Line   string      `json:"line,omitempty"`
	Result *StepResult `json:"result,omitempty"`
}

// StepResult is how a step ended.
type StepResult struct {
	Error    string             `json:"error,omitempty"`
	Conflict *git.ConflictError `json:"conflict,omitempty"`
	// URL is that of the pull request.
	URL string `json:"url,omitempty"`
}

// AwaitStep prints a step's output, and returns its result.
func AwaitStep(events iter.Seq[StepEvent], printLine func(string)) (StepResult, error) {
	for event := range events {
		switch result := event.Result; {
		case result == nil:
			printLine(event.Line)
		case result.Error != "":
			return *result, errors.New(result.Error)
		default:
			return *result, nil
		}
	}
	return StepResult{}, errors.New("the app did not say how it ended; see git status in the session's folder")
}

// Take takes a step as the workspace's account, and yields the output of git and its hooks.
func (svc *Finishing) Take(ctx context.Context, r StepRequest) iter.Seq[StepEvent] {
	return func(yield func(StepEvent) bool) {
		wanted := true
		send := func(event StepEvent) { wanted = wanted && yield(event) }
		url, err := svc.take(ctx, r, func(line string) { send(StepEvent{Line: line}) })
		result := &StepResult{URL: url}
		if err != nil {
			result.Error = err.Error()
			result.Conflict, _ = errors.AsType[*git.ConflictError](err)
		}
		send(StepEvent{Result: result})
	}
}

func (svc *Finishing) take(ctx context.Context, r StepRequest, printLine func(string)) (url string, err error) {
	s, work, err := svc.open(ctx, r.Session)
	if err != nil {
		return "", err
	}
	unlock, err := svc.lock(work.Checkout)
	if err != nil {
		return "", err
	}
	defer unlock()
	defer svc.worktrees.protect(s)()
	defer svc.monitor.Refresh(work.Checkout.Repository())
	work.Print = printLine
	if r.Text.Title == "" && (r.Squash || r.Step == StepCreatePull) {
		draft, err := draftOfBranch(ctx, s, work)
		if err != nil {
			return "", err
		}
		r.Text = Text{draft.Title, cmp.Or(r.Text.Body, draft.Body)}
	}
	switch r.Step {
	case StepCommit:
		return "", work.Commit(ctx, r.Text.message())
	case StepSync:
		// Commits that only the local base has would end up in the pull request.
		pull := svc.state.Progress(s.ID).Pull
		return "", work.Sync(ctx, pull.URL != "" && !pull.Summary.Ended())
	case StepLand:
		return "", svc.land(ctx, work, r)
	case StepPush, StepCreatePull:
		return svc.publish(ctx, s, work, r)
	default:
		return "", fmt.Errorf("git cannot take the step %q", r.Step)
	}
}

// open returns a session and its checkout, with git as its account.
func (svc *Finishing) open(ctx context.Context, id sessions.ID) (s sessions.Session, work git.Work, err error) {
	s, err = svc.state.Owner(id)
	if err != nil || s.Preparing {
		return s, work, cmp.Or(err, errors.New("its worktree is not ready"))
	}
	dir := gitFolder(s.Dir, s.Status.Cwd)
	checkout, found := git.Find(dir)
	if !found {
		return s, work, cmp.Or(persist.CheckFolder(dir), fmt.Errorf("%s is not in a git repository", dir))
	}
	members := svc.state.Membership.Get()
	if err := members.IdentityErr(string(s.ID)); err != nil {
		return s, work, err
	}
	env, _ := svc.worktrees.sessionEnv(ctx, dir, nil) // hooks need the project's tools; it is usable despite a warning
	// Without its token the account can still commit, and a push fails.
	env, _ = svc.accounts.attach(ctx, env, members.NextLaunch(string(s.ID)).Account, dir)
	program, err := FindGit(env)
	return s, git.Work{Program: program, Checkout: checkout, CheckIdle: svc.checkIdle}, err
}

// lock refuses a checkout in which an agent or another step is at work.
func (svc *Finishing) lock(c git.Checkout) (unlock func(), err error) {
	if err := svc.checkIdle(c); err != nil {
		return nil, err
	}
	unlock, free := svc.busy.TryLock(c.Root)
	if !free {
		return nil, fmt.Errorf("another step is under way in %s", c.Root)
	}
	return unlock, nil
}

// inTurn is also true of an agent that is about to begin one.
func inTurn(s sessions.Session) bool {
	return s.Can().Prompt && !s.Status.Ended && (s.Occupied() || s.Expecting())
}

// checkIdle fails if any agent in a checkout is in a turn.
func (svc *Finishing) checkIdle(c git.Checkout) error {
	for _, s := range svc.state.Sessions.Get() {
		if inTurn(s) && worksIn(s, c.Root) {
			return fmt.Errorf("the session %q is in the middle of a turn in %s; wait for it, or interrupt it", s.Name, c.Root)
		}
	}
	return nil
}

func (svc *Finishing) land(ctx context.Context, work git.Work, r StepRequest) error {
	unlock, err := svc.landing.Lock(ctx, work.Checkout.Repository())
	if err != nil {
		return err
	}
	defer unlock()
	if r.Squash {
		return work.Land(ctx, r.Text.message())
	}
	return work.Land(ctx, "")
}

// publish pushes the branch, and returns the address of its pull request. StepCreatePull opens one if there is none.
func (svc *Finishing) publish(ctx context.Context, s sessions.Session, work git.Work, r StepRequest) (string, error) {
	if foreign, err := svc.worktrees.store.Foreign(work.Checkout.Root); err != nil || foreign {
		return "", cmp.Or(err, errors.New("the branch is from someone else's fork, to which Perch does not push"))
	}
	repo, err := svc.github.repositoryOf(ctx, s)
	if err != nil {
		return "", err
	}
	pushed, err := work.Push(ctx)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(repo.remotes, func(r github.Remote) bool { return r.Name == pushed.Remote })
	if i < 0 {
		return "", fmt.Errorf("%s was pushed to %s, which is not on GitHub", pushed.Branch, pushed.Remote)
	}
	defer svc.github.noteEdit()
	from := repo.remotes[i].Repo
	url, err := repo.BranchPull(ctx, pushed.Branch, from)
	if err == nil && url == "" && r.Step == StepCreatePull {
		url, err = repo.CreatePull(ctx, github.NewPull{From: from, Branch: pushed.Branch, Base: pushed.Base, Title: r.Text.Title, Body: r.Text.Body, Draft: r.Draft})
	}
	if err != nil {
		return "", fmt.Errorf("%s was pushed, but %w", pushed.Branch, err)
	}
	svc.owners.notePush(s.ID, url, pushed)
	return url, nil
}

// Resolving is a conflict to hand to a session's agent.
type Resolving struct {
	Session  sessions.ID       `json:"session"`
	Conflict git.ConflictError `json:"conflict"`
}

// Resolve asks the agent to make a merge that Perch did not.
func (svc *Finishing) Resolve(ctx context.Context, r Resolving) (agent.Delivery, error) {
	prompt := fmt.Sprintf("Merge %q into this branch with git merge, resolve the conflicts so that both sides' changes still work, and commit the merge. Do not push. These files conflict:", r.Conflict.With)
	for _, name := range r.Conflict.Files[:min(len(r.Conflict.Files), 50)] {
		prompt += fmt.Sprintf("\n- %q", name)
	}
	return svc.sending.deliver(ctx, Message{r.Session, prompt}, false)
}
