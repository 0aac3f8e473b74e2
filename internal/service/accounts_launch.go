package service

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"perch/internal/tool/gh"
	"perch/sessions"
	"perch/sessions/launch"
	"perch/sessions/status"
)

// pendingToken is one run of gh for a token, which several launches may wait for.
type pendingToken struct {
	account gh.Account
	token   func() (gh.Token, error)
}

// readTokensAhead asks gh for the tokens of the sessions that wait to be restored. It asks once for each
// account and for all at the same time, so that a locked keyring is waited for once. forget drops the unused.
func (a *Accounts) readTokensAhead(ctx context.Context) (forget func()) {
	members, prefetched := a.state.Membership.Get(), map[sessions.ID]pendingToken{}
	byLogin := map[string]func() (gh.Token, error){}
	var running sync.WaitGroup
	for _, s := range a.state.withChildren() {
		account := members.NextLaunch(string(s.Owner())).Account
		if account.IsZero() || s.Keeper != 0 || s.Status.State != status.Starting {
			continue
		}
		token := byLogin[account.String()]
		if token == nil {
			token = sync.OnceValues(func() (gh.Token, error) { return readToken(ctx, a.env(), account) })
			byLogin[account.String()] = token
			running.Go(func() { _, _ = token() }) // the launches get the result
		}
		prefetched[s.ID] = pendingToken{account, token}
	}
	a.setPrefetched(prefetched)
	return func() { a.setPrefetched(nil); running.Wait() }
}

func (a *Accounts) setPrefetched(tokens map[sessions.ID]pendingToken) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.prefetched = tokens
}

func (a *Accounts) takePrefetched(id sessions.ID) pendingToken {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer delete(a.prefetched, id)
	return a.prefetched[id]
}

// checkIdentity fails if the account for a session cannot be determined.
func (a *Accounts) checkIdentity(s sessions.Session) error {
	owner, _ := a.state.Owner(s.ID) // one that was closed meanwhile is about to be ended
	err := a.workspaces.CheckIdentity(string(s.Owner()), cmp.Or(owner.Dir, s.Dir))
	a.setRefused(s.ID, err != nil)
	return err
}

func (a *Accounts) setRefused(id sessions.ID, refused bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.refused = slices.DeleteFunc(a.refused, func(other sessions.ID) bool { return other == id })
	if refused {
		a.refused = append(a.refused, id)
	}
}

// refusedSessions returns those whose last launch checkIdentity refused.
func (a *Accounts) refusedSessions() []sessions.ID {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.refused)
}

// prepare returns the environment for a session's launch, and saves whether its account was attached. A child gets its parent's.
func (a *Accounts) prepare(s sessions.Session, env launch.Env) launch.Env {
	ctx, id, next := context.Background(), s.ID, a.state.Membership.Get().NextLaunch(string(s.Owner()))
	if !next.Account.IsZero() {
		var token gh.Token
		var err error
		switch prefetched := a.takePrefetched(id); {
		case next.Error != "":
		case prefetched.account == next.Account:
			token, err = prefetched.token()
		default:
			token, err = readToken(ctx, env, next.Account)
		}
		if err != nil {
			next.Error = err.Error()
			a.log.Warn("account not attached", "session", id, "reason", next.Error)
		}
		env = a.withAccount(ctx, env, s.Dir, next.Account, token)
	}
	if s.Parent != "" {
		return env
	}
	if err := a.workspaces.RecordLaunch(string(id), next); err != nil {
		a.log.Warn("session's account not saved", "session", id, "error", err)
	}
	return env
}
