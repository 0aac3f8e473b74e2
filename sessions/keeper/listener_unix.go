//go:build unix

package keeper

import (
	"os"
	"os/signal"
	"strconv"
	"syscall"
)

// listenSignal is harmless to any other process that has come by a dead keeper's id.
const listenSignal = syscall.SIGWINCH

func askToListen(pid int) { _ = syscall.Kill(pid, listenSignal) } // the caller sees whether it helped

// answerRequests makes the files again whenever a client asks.
func (l *listener) answerRequests() {
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, listenSignal)
	_ = os.WriteFile(l.address.lock(), []byte(strconv.Itoa(os.Getpid())), 0o600) // a full disk must not stop the session
	go func() {
		for range asked {
			_ = l.ensure() // the client asks again
		}
	}()
}
