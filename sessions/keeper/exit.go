package keeper

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"perch/internal/base/plain"
	"perch/sessions/pty"
)

// writeExitRecord writes the exit record, and then tells the watchers.
func (k *keeper) writeExitRecord(stopped bool) error {
	size, restore, text := k.screen.last()
	first := ""
	if older := k.spec.fromOlderApp(); !older.Paste {
		first = older.Leftover.First
	}
	exit := k.process.Exit()
	exit.Asked = exit.Asked || stopped
	cause := failure(filepath.Base(k.spec.Args[0]), exit, newMasker(k.spec.Env, secretPart).text(text))
	if !exit.Asked && cause == "" {
		k.outbox.forgetLimit()
	}
	return k.tracker.end(exit.Asked, cause, first, func(final State, left Leftover) error {
		record := exitRecord{State: final, Size: size, Screen: restore, Journal: slices.Clone(k.tracker.entries()), Leftover: left, Code: exit.Code}
		record.mask(k.spec.Env)
		return k.spec.Address.writeExit(record)
	})
}

// mask stars out env's secrets in each field that has text of the program's.
func (r *exitRecord) mask(env []string) {
	// A name that is used again must not be spoilt by a chance likeness to part of a secret.
	parts, whole := newMasker(env, secretPart), newMasker(env, math.MaxInt)
	s := &r.State.Status
	r.Screen = parts.stream(r.Screen)
	for _, text := range []*string{&s.Tail, &s.Title, &r.Leftover.Unseen} {
		*text = parts.text(*text)
	}
	names := []*string{&s.Cwd, &s.Transcript, &r.State.ShellDir}
	for i := range r.Journal {
		names = append(names, &r.Journal[i].Subject)
	}
	for _, name := range names {
		*name = whole.text(*name)
	}
}

// failure says why the program's end is an error, or nothing if it is not. A program
// that fails tends to say why last.
func failure(program string, exit pty.Exit, screen string) string {
	switch {
	case exit.Asked, exit.Code == 0:
		return ""
	case exit.Signal != "":
		return program + " was killed by " + exit.Signal
	}
	return strings.TrimSuffix(fmt.Sprintf("%s exited with status %d: %s", program, exit.Code, plain.LastLine(screen)), ": ")
}
