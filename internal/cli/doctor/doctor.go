// Package doctor checks what Perch depends on. It changes nothing but to make Perch's own folders.
package doctor

import (
	"context"
	"errors"
	"os"
	"slices"

	"perch/internal/base/plain"
	"perch/internal/feature/workspace"
	"perch/persist"
)

// Severity says how much a Finding matters.
type Severity string

// The grades. Perch works with less when something is Limited.
const (
	OK      Severity = "ok"
	Limited Severity = "note"
	Broken  Severity = "FAIL"
)

// Finding is the result of one check.
type Finding struct {
	Severity         Severity
	Topic, Text, Fix string
}

// findingOf is OK with text, unless there is an error to tell.
func findingOf(topic, text string, err error, grade Severity, fix string) Finding {
	if err != nil {
		return Finding{Severity: grade, Topic: topic, Text: plain.Line(err.Error(), 500), Fix: fix}
	}
	return Finding{Severity: OK, Topic: topic, Text: text}
}

func note(topic, text, fix string) Finding {
	return findingOf(topic, "", errors.New(text), Limited, fix)
}

// Run runs every check.
func Run(ctx context.Context, home persist.Home) []Finding {
	writable := findingOf("home", home.State, checkWritable(home), Broken, "Set PERCH_HOME to a folder that you can write to.")
	running := askApp(ctx, home)
	dir, _ := os.Getwd() // the shell is read anyway
	env, shellFindings := shell(ctx, dir, running.environment())
	list, _ := workspace.NewStore(home).Read() // editedFiles reports it
	return slices.Concat(
		[]Finding{writable}, editedFiles(home), shellFindings, examineAgents(ctx, env), checkHooks(ctx, home, env),
		[]Finding{findBrowser(env)}, workspaces(ctx, list, env), boards(home, list), running.findings(ctx, home), desktop(ctx, home),
	)
}

// checkWritable writes a byte, as a folder that exists may be read-only or on a full disk.
func checkWritable(home persist.Home) error {
	if err := home.Make(); err != nil {
		return err
	}
	for _, dir := range []string{home.Config, home.State, home.Run} {
		f, err := os.CreateTemp(dir, ".doctor-")
		if err != nil {
			return err
		}
		_, err = f.WriteString("\n")
		if err := errors.Join(err, f.Close(), os.Remove(f.Name())); err != nil {
			return err
		}
	}
	return nil
}
