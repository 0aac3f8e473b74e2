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

// Grade says how much a Finding matters.
type Grade string

// The grades. Perch works with less when something is Limited.
const (
	Fine    Grade = "ok"
	Limited Grade = "note"
	Broken  Grade = "FAIL"
)

// Finding is the result of one check.
type Finding struct {
	Grade            Grade
	Topic, Text, Fix string
}

// graded is Fine with text, unless there is an error to tell.
func graded(topic, text string, err error, grade Grade, fix string) Finding {
	if err != nil {
		return Finding{Grade: grade, Topic: topic, Text: plain.Line(err.Error(), 500), Fix: fix}
	}
	return Finding{Grade: Fine, Topic: topic, Text: text}
}

func note(topic, text, fix string) Finding {
	return graded(topic, "", errors.New(text), Limited, fix)
}

// Examine runs every check.
func Examine(ctx context.Context, home persist.Home) []Finding {
	writable := graded("home", home.State, checkWritable(home), Broken, "Set PERCH_HOME to a folder that you can write to.")
	running := askApp(ctx, home)
	dir, _ := os.Getwd() // the shell is read all the same
	env, shellFindings := shell(ctx, dir, running.environment())
	list, _ := workspace.NewStore(home).Read() // editedFiles reports it
	return slices.Concat(
		[]Finding{writable}, editedFiles(home), shellFindings, examineClaude(ctx, env), examineHooks(ctx, home, env),
		[]Finding{findBrowser(env)}, workspaces(ctx, list, env), boards(home, list), running.findings(ctx, home), desktop(ctx),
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
