package doctor

import (
	"context"
	"sync"

	"perch/internal/feature/board"
	"perch/internal/feature/workspace"
	"perch/internal/service"
	"perch/internal/tool/gh"
	"perch/persist"
	"perch/sessions/launch"
)

// workspaces checks each one's folder and account, all at once as a locked keyring is slow to say so.
func workspaces(ctx context.Context, list []workspace.Workspace, env launch.Env) []Finding {
	findings := make([]Finding, len(list))
	var checking sync.WaitGroup
	for i, w := range list {
		checking.Go(func() {
			findings[i] = checkWorkspace(ctx, env, w)
			findings[i].Text = w.Name + ": " + findings[i].Text
		})
	}
	checking.Wait()
	return findings
}

func checkWorkspace(ctx context.Context, env launch.Env, w workspace.Workspace) Finding {
	const topic = "workspace"
	if err := w.CheckUsable(); err != nil {
		return findingOf(topic, "", err, Broken, "Correct the key.")
	}
	if err := persist.CheckFolder(w.Dir); err != nil || w.Account.IsZero() {
		return findingOf(topic, "its folder is there, and it has no account of its own", err, Limited, "Point it at its folder with perch workspace set --dir, or remove it.")
	}
	return findingOf(topic, "acts as "+w.Account.String()+", for whom gh has a token", attachable(ctx, env, w.Account), Limited,
		"Until this is fixed, its sessions start with no access to "+w.Account.NormalizedHost()+".")
}

func attachable(ctx context.Context, env launch.Env, account gh.Account) error {
	gh, err := service.FindGH(env)
	if err == nil {
		_, err = gh.Token(ctx, account)
	}
	return err
}

// boards finds only what is wrong, to keep the report short.
func boards(home persist.Home, list []workspace.Workspace) (findings []Finding) {
	report := func(err error, grade Severity, fix string) {
		if err != nil {
			findings = append(findings, findingOf("board", "", err, grade, fix))
		}
	}
	store := board.NewStore(home)
	places, err := store.ReadLocations()
	if err != nil {
		report(err, Broken, "Fix the file.")
		return findings
	}
	report(store.UnknownKeys(), Limited, "Correct or remove the key.")
	for _, w := range list {
		if persist.CheckFolder(w.Dir) != nil {
			continue // its own finding says so
		}
		b := places.Of[string(w.ID)].In(w.Dir)
		if _, err := b.Layout(); err != nil {
			report(err, Limited, "")
		} else {
			report(b.UnknownKeys(), Limited, "Correct or remove the key.")
		}
	}
	return findings
}
