package keeper

import (
	"fmt"
	"path/filepath"
	"strings"

	"perch/internal/environ"
	"perch/internal/plain"
	"perch/sessions/pty"
)

// leaveRecord writes the exit record, and then tells the watchers.
func (k *keeper) leaveRecord(stopped bool) error {
	size, restore, text := k.screen.last()
	mask := masker(environ.Secrets(k.spec.Env))
	first := ""
	if k.spec.Claude != nil {
		first = k.spec.Claude.Leftover.First
	}
	exit := k.process.Exit()
	exit.Asked = exit.Asked || stopped
	return k.tracker.end(exit.Asked, failure(filepath.Base(k.spec.Args[0]), exit, mask.Replace(text)), first, func(final State, left Leftover) error {
		left.Unseen, left.Queue = mask.Replace(left.Unseen), k.outbox.unsent()
		return k.spec.Address.writeExit(exitRecord{State: final, Size: size, Screen: []byte(mask.Replace(string(restore))), Journal: k.tracker.facts(), Leftover: left})
	})
}

// masker stars out secrets, which a program may have printed and which must not reach the disk.
func masker(secrets []string) *strings.Replacer {
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, strings.Repeat("*", len(secret)))
	}
	return strings.NewReplacer(pairs...)
}

// failure says why the program's end is an error, or nothing if it is not. A program
// that fails tends to say why last, so this is the one use of the screen's text.
func failure(program string, exit pty.Exit, screen string) string {
	switch {
	case exit.Asked, exit.Code == 0:
		return ""
	case exit.Signal != "":
		return program + " was killed by " + exit.Signal
	}
	return strings.TrimSuffix(fmt.Sprintf("%s exited with status %d: %s", program, exit.Code, plain.LastLine(screen)), ": ")
}
