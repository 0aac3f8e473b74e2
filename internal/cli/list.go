package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/internal/base/plain"
	"perch/internal/base/qualified"
	"perch/internal/feature/browser"
	"perch/internal/feature/evidence"
	"perch/internal/feature/github/pullowner"
	"perch/internal/service"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/status"
)

// listed is a session in `perch ls --json`. Scripts depend on these names.
type listed struct {
	ID           sessions.ID     `json:"id"`
	Name         string          `json:"name"`
	Machine      string          `json:"machine"`
	Dir          string          `json:"dir"`
	Workspace    string          `json:"workspace"`
	State        status.State    `json:"state"`
	Since        time.Time       `json:"since"`
	ResumesAt    time.Time       `json:"resumes_at,omitzero"`
	CutOff       bool            `json:"cut_off"`
	Tail         string          `json:"tail"`
	PID          int             `json:"pid"`
	KeeperPID    int             `json:"keeper_pid"`
	Memory       uint64          `json:"memory"`
	Agent        agent.Kind      `json:"agent"`
	Conversation string          `json:"conversation"`
	Requests     []listedRequest `json:"requests"`
	Activity     listedActivity  `json:"activity"`
	Tabs         []browser.Tab   `json:"tabs"`
	PullRequests []string        `json:"pull_requests"`

	Asks           bool   `json:"asks"`
	Unread         bool   `json:"unread"`
	LastMessage    string `json:"last_message"`
	Model          string `json:"model"`
	PermissionMode string `json:"permission_mode"`

	Parent  sessions.ID   `json:"parent"`
	Role    sessions.Role `json:"role"`
	Command string        `json:"command"`
	Ports   []int         `json:"ports"`

	Branch         string       `json:"branch"`
	Dirty          bool         `json:"dirty"`
	LinesAdded     int          `json:"lines_added"`
	LinesRemoved   int          `json:"lines_removed"`
	ContextPercent int          `json:"context_percent"`
	Tokens         listedTokens `json:"tokens"`

	Ahead     int                `json:"ahead"`
	Behind    int                `json:"behind"`
	NextStep  service.Step       `json:"next_step"`
	Check     evidence.State     `json:"check"`
	Conflicts []service.Conflict `json:"conflicts"`

	PullStates []listedPull          `json:"pull_request_states"`
	HeldPrompt *pullowner.HeldPrompt `json:"held_prompt"`

	Account string         `json:"account"`
	Notes   []service.Note `json:"notes"`
}

type listedRequest struct {
	ID      string `json:"id"`
	Tool    string `json:"tool"`
	Summary string `json:"summary"`
}

type listedPull struct {
	URL    string `json:"url"`
	Number int    `json:"number"`
	pullowner.Summary
}

type listedTokens struct {
	agent.Tokens
	Total int64 `json:"total"`
}

type listedActivity struct {
	Subagents int `json:"subagents"`
	Teammates int `json:"teammates"`
	Shells    int `json:"shells"`
	Tasks     int `json:"tasks"`
	Workflows int `json:"workflows"`
	Schedules int `json:"schedules"`
}

func asListed(session service.Listed) listed {
	s, facts := session.Status, session.Stats
	conversation, _ := qualified.Split(s.Conversation)
	l := listed{
		ID: session.ID, Machine: qualified.Machine(session.ID), Name: session.Name, Dir: session.Dir, PID: session.PID, KeeperPID: session.Keeper, Memory: session.Memory,
		State: s.State, Since: s.Since.UTC().Truncate(time.Second), Tail: s.Tail, Conversation: conversation, Agent: agentOf(session.Session),
		ResumesAt: s.ResumesAt.UTC(), CutOff: session.CutOff,
		Asks: s.Asks, Unread: session.Unread, LastMessage: s.Turn.Message, Model: s.Model, PermissionMode: s.PermissionMode,
		Requests: []listedRequest{}, Tabs: append([]browser.Tab{}, session.Tabs...), PullRequests: []string{},
		PullStates: []listedPull{}, HeldPrompt: session.Held,
		Workspace: session.Workspace, Account: session.Account, Notes: orEmpty(session.Notes),
		Parent: session.Parent, Role: session.Role, Command: session.Command, Ports: orEmpty(facts.Ports),
		Branch: facts.Branch, Dirty: facts.Dirty, LinesAdded: facts.Added, LinesRemoved: facts.Removed,
		Ahead: facts.Position.Ahead, Behind: facts.Position.Behind, NextStep: session.NextStep,
		Check: cmp.Or(facts.Check.State, evidence.None), Conflicts: orEmpty(session.Conflicts),
		ContextPercent: facts.ContextPercent, Tokens: listedTokens{facts.Tokens, facts.Tokens.Total()},
		Activity: listedActivity{
			Subagents: s.Count(status.Subagent), Teammates: s.Count(status.Teammate), Shells: s.Count(status.Shell),
			Tasks: s.Count(status.Task), Workflows: s.Count(status.Workflow), Schedules: s.Count(status.Schedule),
		},
	}
	for _, p := range session.Pulls {
		l.PullRequests = append(l.PullRequests, p.URL)
		l.PullStates = append(l.PullStates, listedPull{p.URL, p.Ref.Number, p.Summary})
	}
	for _, r := range s.Requests {
		l.Requests = append(l.Requests, listedRequest{ID: r.ID, Tool: r.Tool, Summary: r.Summary})
	}
	return l
}

func (c *commands) list() *cobra.Command {
	var asJSON, outside bool
	cmd := &cobra.Command{
		Use: "ls", Aliases: []string{"list"}, Short: "List the sessions", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if outside {
				return c.outsideListing().print(cmd.Context(), c, asJSON)
			}
			list, err := api.List.Call(cmd.Context(), c.client)
			if c.machine.Name != "" {
				list = onMachine(list, c.machine.Name)
			}
			switch {
			case err != nil:
				return err
			case asJSON:
				return c.printJSON(list)
			case len(list) == 0:
				fmt.Fprintln(c.Err, "No sessions. Start one with perch new.")
				return nil
			}
			return c.printTable(list)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	cmd.Flags().BoolVar(&outside, "outside", false, "list the Claude Code sessions in other terminals instead")
	return cmd
}

func (c *commands) printJSON(list []service.Listed) error {
	rows := make([]listed, len(list))
	for i, s := range list {
		rows[i] = asListed(s)
	}
	return encode(c.Out, rows)
}

// orEmpty makes a missing list [] rather than null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func encode[Row any](out io.Writer, rows []Row) error {
	encoder := json.NewEncoder(plain.JSON(out))
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(rows)
}

func (c *commands) printTable(list []service.Listed) error {
	table := tabwriter.NewWriter(c.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSTATE\tFOR\tNAME\tFOLDER\tTAIL")
	for _, s := range list {
		name, tail := plain.Line(s.Name, 40), s.Status.Tail
		if s.Parent != "" {
			name, tail = "  "+name, cmp.Or(tail, s.Command)
		}
		fmt.Fprintf(table, "%s\t%s\t%v\t%s\t%s\t%s\n", s.ID, s.Status.State, time.Since(s.Status.Since).Truncate(time.Second),
			name, plain.Line(s.Dir, 200), plain.Line(tail, 100))
	}
	err := table.Flush()
	for _, s := range list {
		c.printNotes(s)
	}
	return err
}

func (c *commands) printNotes(s service.Listed) {
	for _, note := range s.Notes {
		fmt.Fprintf(c.Err, "%s: %s\n", s.ID, note.Text)
	}
}

// printLaunchNotes is for a session that was just launched.
func (c *commands) printLaunchNotes(ctx context.Context, id sessions.ID) {
	list, _ := api.List.Call(ctx, c.client) // the launch stands either way
	for _, s := range list {
		if s.ID == id {
			c.printNotes(s)
		}
	}
}
