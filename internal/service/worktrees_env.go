package service

import (
	"strconv"

	"perch/internal/tool/git"
	"perch/sessions/launch"
)

// withCheckout adds PERCH_PORT and PERCH_ROOT, for what runs in dir.
func (svc *Worktrees) withCheckout(env launch.Env, dir string) launch.Env {
	checkout := checkoutRoot(dir)
	port, err := svc.ports.First(checkout)
	if err != nil {
		svc.log.Warn("ports not kept for a checkout", "error", err)
	}
	root := checkout
	if tree, ours := svc.store.Containing(checkout); ours && tree.Dir == checkout {
		root = tree.Source
	} else if c, found := git.Find(checkout); found {
		root = c.Main().Root
	}
	return env.With("PERCH_PORT="+strconv.Itoa(port), "PERCH_ROOT="+root)
}
