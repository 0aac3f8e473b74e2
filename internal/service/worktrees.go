package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"perch/internal/base/latest"
	"perch/internal/feature/worktree"
	"perch/internal/tool/git"
	"perch/persist"
	"perch/sessions"
)

// Offer is a worktree, with what its removal would lose.
type Offer struct {
	worktree.Worktree
	Losses git.Losses `json:"losses"`
	// Fault is why the losses could not be read, if they could not. It then cannot be removed.
	Fault string `json:"fault,omitempty"`
	// Sessions are those in it. Among the Offers there are never any.
	Sessions []sessions.ID `json:"sessions"`
}

type offers struct {
	list     latest.Value[[]Offer]
	outdated latest.Value[struct{}]
}

// Offers is the worktrees whose sessions have all been closed, less those that the user chose to keep. It does no I/O.
func (a *Actions) Offers() latest.Reader[[]Offer] { return &a.offers.list }

// Worktrees reads afresh every worktree that Perch made.
func (a *Actions) Worktrees(ctx context.Context) ([]Offer, error) {
	err := a.config.Worktrees.Refresh()
	trees, here := a.config.Worktrees.List().Get(), a.whereabouts()
	list, slots := make([]Offer, len(trees)), make(chan struct{}, runtime.NumCPU())
	var reading sync.WaitGroup
	for i, w := range trees {
		slots <- struct{}{}
		reading.Go(func() {
			list[i] = a.inspect(ctx, w, here)
			<-slots
		})
	}
	reading.Wait()
	return list, err
}

// InspectWorktree reads afresh the worktree that an id, a folder or a branch stands for.
func (a *Actions) InspectWorktree(ctx context.Context, ref string) (Offer, error) {
	if err := a.config.Worktrees.Refresh(); err != nil {
		return Offer{}, err
	}
	w, err := worktree.Find(a.config.Worktrees.List().Get(), ref)
	if err != nil {
		return Offer{}, err
	}
	return a.inspect(ctx, w, a.whereabouts()), nil
}

func (a *Actions) inspect(ctx context.Context, w worktree.Worktree, here whereabouts) Offer {
	offer := Offer{Worktree: w, Sessions: []sessions.ID{}}
	for _, s := range here.in(w) {
		offer.Sessions = append(offer.Sessions, s.ID)
	}
	program, err := FindGit(a.config.Env())
	if err == nil {
		offer.Losses, err = w.Losses(ctx, program)
	}
	if err = cmp.Or(a.sessionsUnknown(), err); err != nil {
		offer.Fault = err.Error()
	}
	return offer
}

func (a *Actions) sessionsUnknown() error {
	if err := a.sessions.Unknown(); err != nil {
		return fmt.Errorf("a session may be in it, as the list of sessions cannot be read: %w", err)
	}
	return nil
}

// checkVacant says who needs a worktree, if anyone does or might.
func (a *Actions) checkVacant(w worktree.Worktree) error {
	if err := a.sessionsUnknown(); err != nil {
		return fmt.Errorf("%s was not removed: %w", w.Dir, err)
	}
	if inside := a.whereabouts().in(w); len(inside) > 0 {
		return fmt.Errorf("the session %q is in %s; close it first", inside[0].Name, w.Dir)
	}
	for _, own := range a.Workspaces().Get() {
		if w.Holds(persist.Resolve(own.Dir)) {
			return fmt.Errorf("the workspace %q is in %s; remove that first", own.Name, w.Dir)
		}
	}
	return nil
}

// RemoveWorktree deletes a worktree, and its branch unless that has unpushed commits. confirmed is the
// Digest of the Losses that the user saw. If there is now anything else to lose, the error is
// worktree.ErrUnconfirmed and the Offers are read again. One with a session in it is never removed.
func (a *Actions) RemoveWorktree(ctx context.Context, id worktree.ID, confirmed string) error {
	program, err := FindGit(a.config.Env())
	if err != nil {
		return err
	}
	err = a.config.Worktrees.Remove(ctx, program, id, confirmed, a.checkVacant)
	if errors.Is(err, worktree.ErrUnconfirmed) {
		a.offers.outdated.Set(struct{}{})
	}
	return err
}

// removeUntouchedWorktree removes the worktree that holds dir, if it has no commits of its own, nothing
// at all would be lost, no session is in it and the user has not kept it. Leaving it for that is no error.
func (a *Actions) removeUntouchedWorktree(ctx context.Context, dir string) error {
	w, found := a.config.Worktrees.Holding(persist.Resolve(dir))
	if !found {
		return nil
	}
	program, err := FindGit(a.config.Env())
	if err != nil {
		return err
	}
	needed := errors.New("the worktree is still needed")
	err = a.config.Worktrees.Remove(ctx, program, w.ID, "", func(w worktree.Worktree) error {
		if w.Kept || w.Vanished() || a.checkVacant(w) != nil {
			return needed
		}
		own, err := w.HasOwnCommits(ctx, program)
		if own {
			return needed
		}
		return err
	})
	if errors.Is(err, needed) || errors.Is(err, worktree.ErrUnconfirmed) {
		return nil
	}
	return err
}

// KeepWorktree withdraws an offer, until another session has been in that worktree.
func (a *Actions) KeepWorktree(id worktree.ID) error { return a.config.Worktrees.Keep(id, true) }

// KeepOffers keeps Offers up to date until ctx ends. It runs git only when a worktree falls vacant.
func (a *Actions) KeepOffers(ctx context.Context) {
	store, resolve := a.config.Worktrees, resolver() // sessions change far more often than their folders
	report := func(err error) {
		a.Report("worktrees", err, "Worktrees may be offered for removal when they need not be.")
	}
	var read []Offer
	for _, outdated := a.offers.outdated.Next(); ctx.Err() == nil; {
		trees, treesChanged := store.List().Next()
		before, left := store.Visited() // on both sides of the list, to miss neither a start nor a close
		list, listChanged := a.Sessions().Next()
		after, _ := store.Visited()
		var now []Offer
		here := sync.OnceValue(a.whereabouts)
		for _, w := range trees {
			offered := slices.IndexFunc(read, func(o Offer) bool { return o.Worktree == w })
			switch occupied := len(occupants(w, list, resolve)) > 0; {
			case a.sessions.Unknown() != nil:
			case occupied && w.Kept:
				report(store.Keep(w.ID, false))
			case occupied && persist.CheckFolder(w.Dir) != nil:
				report(store.Refresh()) // its sessions follow it if it has moved
			case occupied || w.Kept || slices.ContainsFunc(slices.Concat(before, after), w.Holds):
			case offered >= 0:
				now = append(now, read[offered])
			case w.Vanished() || len(here().in(w)) > 0:
			default:
				report(store.Refresh()) // the session may have moved or removed it
				if slices.Contains(store.List().Get(), w) {
					now = append(now, a.inspect(ctx, w, here()))
				}
			}
		}
		if read = now; !reflect.DeepEqual(now, a.Offers().Get()) {
			a.offers.list.Set(now)
		}
		select {
		case <-outdated:
			read = nil
			_, outdated = a.offers.outdated.Next()
		case <-treesChanged:
		case <-listChanged:
		case <-left:
		case <-ctx.Done():
		}
	}
}

// passing keeps the worktrees that a session is in from removal, while it goes from one of the lists to the other.
func (a *Actions) passing(id sessions.ID, from latest.Reader[[]sessions.Session]) (done func()) {
	s, _ := sessions.Find(from.Get(), string(id)) // the caller finds out for itself
	// Where a removal is under way there is nothing left to protect.
	leaveDir, _ := a.config.Worktrees.Enter(s.Dir)
	leaveCwd, _ := a.config.Worktrees.Enter(s.Status.Cwd)
	return func() { leaveDir(); leaveCwd() }
}
