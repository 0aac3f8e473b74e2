package doctor

import (
	"context"
	"os"
	"sync"

	"perch/internal/actions"
	"perch/internal/github"
	"perch/internal/workspace"
	"perch/persist"
	"perch/sessions/launch"
)

// workspaces checks each one's folder and account, all at once as a locked keyring is slow to say so.
func workspaces(ctx context.Context, home persist.Home, env launch.Env) []Finding {
	list, err := workspace.NewStore(home).Read()
	if err != nil {
		return []Finding{graded("workspaces", "", err, Broken, "Mend or remove the file.")}
	}
	findings := make([]Finding, len(list))
	var checking sync.WaitGroup
	for i, w := range list {
		checking.Go(func() {
			findings[i] = examineWorkspace(ctx, env, w)
			findings[i].Text = w.Name + ": " + findings[i].Text
		})
	}
	checking.Wait()
	return findings
}

func examineWorkspace(ctx context.Context, env launch.Env, w workspace.Workspace) Finding {
	const topic = "workspace"
	if _, err := os.Stat(w.Dir); err != nil || w.Account.IsZero() {
		return graded(topic, "uses your own GitHub set-up", err, Limited, "Point it at its folder with perch workspace set --dir, or remove it.")
	}
	return graded(topic, "acts as "+w.Account.String(), attachable(ctx, env, w.Account), Limited,
		"Until this is mended, its sessions start with no access to "+w.Account.Site()+".")
}

func attachable(ctx context.Context, env launch.Env, account github.Account) error {
	gh, err := actions.FindGH(env)
	if err == nil {
		_, err = gh.Token(ctx, account)
	}
	return err
}
