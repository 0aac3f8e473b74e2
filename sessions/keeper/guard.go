package keeper

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"perch/internal/base/peer"
	"perch/persist"
	"perch/sessions/pty"
)

// ErrAgent refuses a caller that the agent started, which could otherwise approve its own
// requests or its neighbours'. This is a guard and not a sandbox: such a caller is the
// same user, and can leave its keeper's tree through cron or a service manager.
var ErrAgent = errors.New("from inside an agent session, only perch ls, perch open, perch version and perch task (but not task start) are allowed")

// agentLock is held by the keeper with that process id, if its agent runs commands. Older keepers look for this file name.
func agentLock(home persist.Home, pid int) string {
	return filepath.Join(home.Run, "claude-"+strconv.Itoa(pid)+".lock")
}

func markAsAgents(home persist.Home) (unmark func(), err error) {
	path := agentLock(home, os.Getpid())
	release, err := persist.Lock(path)
	if err != nil {
		return func() {}, err
	}
	return func() { release(); _ = os.Remove(path) }, nil // without its lock the file means nothing
}

// UnderAgent reports whether one of some processes is a keeper of home's whose agent runs commands.
func UnderAgent(home persist.Home, ancestry []int) bool {
	return slices.ContainsFunc(ancestry, func(pid int) bool { return persist.Locked(agentLock(home, pid)) })
}

// CheckCaller returns ErrAgent if the process at the other end of conn descends from one of home's keepers whose agent runs commands.
func CheckCaller(home persist.Home, conn net.Conn) error {
	pid, err := peer.PID(conn)
	if err != nil || pid == 0 { // the system does not tell, which leaves CheckSelf
		return nil //nolint:nilerr // see above
	}
	// A caller that has already gone may have left its connection to a child.
	if ancestry := pty.Ancestry(pid); UnderAgent(home, ancestry) || !pty.Exists(pid) {
		return ErrAgent
	}
	return nil
}

// CheckSelf is CheckCaller for this process. It also believes the environment, which
// outlasts a killed keeper.
func CheckSelf(home persist.Home) error {
	if id := os.Getenv("PERCH_SESSION"); id != "" {
		if _, err := os.Stat(Address{Home: home, ID: id}.endpoint()); err == nil {
			return ErrAgent
		}
	}
	if UnderAgent(home, pty.Ancestry(os.Getpid())) {
		return ErrAgent
	}
	return nil
}
