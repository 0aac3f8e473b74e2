package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/feature/prompts"
	"perch/internal/feature/schedule"
	"perch/internal/service"
)

// listedPrompt is a prompt in `perch prompt ls --json`. Scripts depend on these names.
type listedPrompt struct {
	ID          prompts.ID  `json:"id"`
	Name        string      `json:"name"`
	Text        string      `json:"text"`
	Workspace   string      `json:"workspace"`
	Worktree    bool        `json:"worktree"`
	Agent       string      `json:"agent"`
	Args        []string    `json:"args"`
	Literal     []string    `json:"literal"`
	Schedule    string      `json:"schedule"`
	Paused      bool        `json:"paused"`
	Error       string      `json:"fault"`
	NextRun     *time.Time  `json:"next_run"`
	WaitsUntil  *time.Time  `json:"waits_until"`
	LastSuccess *time.Time  `json:"last_success"`
	Runs        []listedRun `json:"runs"`
}

type listedRun struct {
	At       time.Time        `json:"at"`
	Outcome  schedule.Outcome `json:"outcome"`
	Reason   string           `json:"reason"`
	Slot     *time.Time       `json:"slot"`
	Missed   int              `json:"missed"`
	Session  string           `json:"session"`
	Finished *time.Time       `json:"finished"`
	Said     string           `json:"said"`
}

func (c *commands) listPrompts() *cobra.Command {
	return listing[service.ListedPrompt, listedPrompt]{
		fetch: calling(c, api.Prompts), none: "No saved prompts. Add one with perch prompt add NAME --text TEXT.",
		row: promptRow, heading: "NAME\tWORKSPACE\tSCHEDULE\tNEXT\tLAST", cells: promptCells,
	}.command(c, "ls", "List the saved prompts")
}

func promptRow(item service.ListedPrompt) listedPrompt {
	p, runs := item.Prompt, []listedRun{}
	for _, run := range item.Record.Runs {
		runs = append(runs, listedRun{
			At: run.At.Truncate(time.Second), Outcome: run.Outcome, Reason: run.Reason,
			Slot: orNull(run.Slot), Missed: run.Missed, Session: run.Session, Finished: orNull(run.Finished), Said: run.Said,
		})
	}
	return listedPrompt{
		ID: p.ID, Name: p.Name, Text: p.Text, Workspace: item.Workspace, Worktree: p.Worktree, Agent: p.Agent, Args: orEmpty(p.Args), Literal: orEmpty(p.Literal),
		Schedule: p.Schedule, Paused: p.Paused, Error: item.Fault,
		NextRun: orNull(item.Record.Next), WaitsUntil: orNull(item.Record.Hold.Until), LastSuccess: orNull(item.Record.LastSuccess), Runs: runs,
	}
}

func orNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.Truncate(time.Second))
}

func promptCells(item service.ListedPrompt) []string {
	const layout = "Mon 2 Jan 15:04"
	p, record := item.Prompt, item.Record
	workspace, next, last := "(all)", "", ""
	if p.Workspace != "" {
		workspace = cmp.Or(item.Workspace, "(removed)")
	}
	switch {
	case item.Fault != "":
		next = "never: " + item.Fault
	case p.Paused:
		next = "paused"
	case !record.Hold.Until.IsZero():
		next = "waits until " + record.Hold.Until.Local().Format(layout) + ", as " + record.Hold.Reason
	case !record.Next.IsZero():
		next = record.Next.Format(layout)
	}
	if n := len(record.Runs); n > 0 {
		run := record.Runs[n-1]
		last = strings.TrimSuffix(run.At.Format(layout)+" "+string(run.Outcome)+": "+run.Reason, ": ")
	}
	return []string{p.Name, workspace, p.Schedule, next, last}
}
