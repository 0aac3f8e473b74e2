package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"perch/internal/feature/workspace"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

// preparer takes a session from its tile to its launch: it makes the worktree, copies
// the ignored files and runs the setup. Each step can be repeated, so a new app just begins again.
type preparer struct {
	state     *State
	manager   *sessions.Manager
	worktrees *Worktrees
	notes     *Notes

	// adding keeps a request from being pruned before its session is listed.
	adding sync.Mutex

	mu      sync.Mutex      // guards the fields below
	ctx     context.Context // ends with the app
	running map[sessions.ID]*preparation
}

var errAppEnded = errors.New("the app ended before the session had started; its next launch goes on with it")

// preparation is one try at preparing a session.
type preparation struct {
	session sessions.ID
	// withdraw removes the session if it gets no worktree, as its caller waits for the error.
	withdraw bool
	// resumed says that an earlier app began it, whose setup command may have gone on.
	resumed bool
	// retried says that the user asked for it again.
	retried bool
	// skipSetup takes the worktree for ready without its setup command, and launchOnly leaves the folder as it is.
	skipSetup, launchOnly bool

	cancel context.CancelFunc
	// underway closes once the setup command runs, or else with done. err is then why the session was withdrawn, if it was.
	underway, done chan struct{}
	markUnderway   func()
	err            error
}

func (p *preparer) start(ctx context.Context, group *sync.WaitGroup) {
	p.ctx, p.running = ctx, map[sessions.ID]*preparation{}
	group.Go(func() {
		<-ctx.Done()
		p.mu.Lock()
		running := slices.Collect(maps.Values(p.running))
		p.mu.Unlock()
		for _, job := range running { // so that git leaves no half-made worktree
			<-job.done
		}
	})
}

// add lists and saves a session that is to start in a worktree of its folder's repository.
func (p *preparer) add(spec sessions.Spec, w workspace.ID, request worktree.Request) error {
	if err := cmp.Or(git.CheckBranchName(request.Branch), persist.CheckFolder(spec.Dir)); err != nil {
		return err
	}
	p.adding.Lock()
	defer p.adding.Unlock()
	if err := p.saveRequest(spec.ID, w, request); err != nil {
		return err
	}
	return p.list(spec, w)
}

// saveRequest is for a caller that holds adding.
func (p *preparer) saveRequest(id sessions.ID, w workspace.ID, request worktree.Request) error {
	request.Session, request.Workspace = string(id), string(w)
	return p.worktrees.store.SaveRequest(request, knownTo(p.manager))
}

// list gives a session its tile, ahead of its worktree.
func (p *preparer) list(spec sessions.Spec, w workspace.ID) error {
	if err := p.worktrees.workspaces.Register(string(spec.ID), w, spec.Dir); err != nil {
		return err
	}
	_, err := p.manager.StartPreparing(spec, true)
	return err
}

// needed reports whether a session has to be prepared before it is launched again.
func (p *preparer) needed(s sessions.Session) bool {
	tree, _ := p.worktrees.store.Containing(persist.Resolve(s.Dir))
	return s.Preparing || s.Parent == "" && tree.NeedsSetup
}

// restart prepares a session from the step that it has not got past.
func (p *preparer) restart(ctx context.Context, r Restarting) error {
	p.stop(r.Session)
	err := p.closeSetup(r.Session)
	if err == nil {
		err = p.manager.RestartPreparing(r.Session, r.Restart)
	}
	if err != nil {
		_ = p.manager.Fail(r.Session, err) // nothing prepares it any more
		return err
	}
	return p.await(ctx, &preparation{session: r.Session, retried: true, skipSetup: r.SkipSetup})
}

// resume takes up the preparations that a quit or a crash cut short, until ctx ends. It
// goes on for as long as the list of sessions cannot be read.
func (p *preparer) resume(ctx context.Context) {
	for unknown := range p.manager.ReadError().Watch(ctx) {
		for _, s := range p.state.Sessions.Get() {
			if s.Preparing && !s.Status.Ended {
				p.begin(&preparation{session: s.ID, resumed: true})
			}
		}
		if unknown == nil {
			return
		}
	}
}

// begin runs job in the background, in place of any earlier one for its session. A resumed one gives way instead.
func (p *preparer) begin(job *preparation) {
	p.mu.Lock()
	defer p.mu.Unlock()
	earlier := p.running[job.session]
	if earlier != nil && job.resumed {
		return
	}
	var ctx context.Context
	ctx, job.cancel = context.WithCancel(p.ctx)
	job.underway, job.done = make(chan struct{}), make(chan struct{})
	job.markUnderway = sync.OnceFunc(func() { close(job.underway) })
	p.running[job.session] = job
	go func() {
		earlier.stop()
		p.run(ctx, job)
		job.cancel()
		p.mu.Lock()
		if p.running[job.session] == job {
			delete(p.running, job.session)
		}
		p.mu.Unlock()
		job.markUnderway()
		close(job.done)
	}()
}

// stop ends a session's preparation, if there is one, and waits for it.
func (p *preparer) stop(id sessions.ID) {
	p.mu.Lock()
	job := p.running[id]
	p.mu.Unlock()
	job.stop()
}

func (job *preparation) stop() {
	if job != nil {
		job.cancel()
		<-job.done
	}
}

// await begins job, and returns once the agent is launched, the setup command runs, or either has failed.
// If ctx ends first, a session that may still be withdrawn is.
func (p *preparer) await(ctx context.Context, job *preparation) error {
	p.begin(job)
	select {
	case <-job.underway:
		if job.err == nil || p.ctx.Err() == nil {
			return job.err
		}
	case <-ctx.Done():
	}
	if p.ctx.Err() != nil {
		return errAppEnded
	}
	if s, _ := p.state.Session(job.session); job.withdraw && s.Unplaced {
		job.stop()
		_ = p.manager.Withdraw(job.session) // it may have started just then
	}
	return ctx.Err()
}

func (p *preparer) run(ctx context.Context, job *preparation) {
	s, err := p.state.Session(job.session)
	if err == nil && s.Unplaced {
		if err = p.place(ctx, s); err != nil && job.withdraw {
			if job.err = err; ctx.Err() != nil || p.manager.Withdraw(s.ID) == nil {
				return
			}
		}
	}
	if err == nil && !job.launchOnly {
		err = p.setUp(ctx, job)
	}
	if err = cmp.Or(err, ctx.Err()); err == nil {
		err = p.manager.Launch(s.ID)
	}
	if err != nil && ctx.Err() == nil {
		_ = p.manager.Fail(job.session, err) // it may have been closed, and a failed save shows among the Problems
	}
}

// place makes a session's worktree, and moves the session there.
func (p *preparer) place(ctx context.Context, s sessions.Session) error {
	id, store := s.ID, p.worktrees.store
	request, err := store.SavedRequest(string(id))
	if err := cmp.Or(p.manager.Report(id, "Making its worktree…"), err, p.worktrees.workspaces.CheckIdentity(string(id), s.Dir)); err != nil {
		return err
	}
	w, _ := p.state.Membership.Get().Of(string(id))
	program, err := p.worktrees.accounts.gitAs(ctx, w.Account, s.Dir)
	if err != nil {
		return err
	}
	request.Folder = w.WorktreeDir
	created, release, err := store.Create(ctx, program, s.Dir, request)
	if err != nil {
		return err
	}
	defer release()
	foreign, err := store.Foreign(created.Start)
	if err = cmp.Or(err, p.checkVacant(id, created, request)); err == nil {
		err = p.worktrees.workspaces.Register(string(id), w.ID, created.Start)
	}
	if err == nil {
		p.notes.setWorktree(id, worktreeNotes(created))
		err = p.manager.Place(id, created.Start, foreign)
	}
	if err != nil {
		return errors.Join(err, store.Undo(ctx, program, created))
	}
	return nil
}

// checkVacant refuses a worktree that has a session to one who named its branch, and so wants a checkout of their own.
func (p *preparer) checkVacant(id sessions.ID, created worktree.Created, request worktree.Request) error {
	if !created.Reused || request.For != "" || created.Session == string(id) {
		return nil
	}
	for _, other := range occupants(created.Worktree, p.state.Sessions.Get(), persist.Resolve) {
		if other.ID != id {
			return fmt.Errorf("the branch %s exists already, and the session %q is in its worktree; to join it, start a session in %s",
				request.Branch, other.Name, created.Dir)
		}
	}
	return nil
}
