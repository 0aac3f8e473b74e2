package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"perch/internal/api"
	"perch/sessions/planlimit"
	"perch/sessions/status"
)

// listedWindow is a line of `perch usage --json`. Scripts depend on these names.
type listedWindow struct {
	Agent       string             `json:"agent"`
	Account     string             `json:"account"`
	Window      status.LimitWindow `json:"window"`
	UsedPercent float64            `json:"used_percent"`
	ResetsAt    time.Time          `json:"resets_at"`
	SeenAt      time.Time          `json:"seen_at"`
	RunsOutAt   *time.Time         `json:"runs_out_at"`
	Sessions    []listedSpender    `json:"sessions"`
}

type listedSpender struct {
	ID      string  `json:"id"`
	Percent float64 `json:"percent"`
}

func (c *commands) usage() *cobra.Command {
	return listing[planlimit.Window, listedWindow]{
		fetch: calling(c, api.PlanLimits), none: "No plan limits are known. A subscription's come with a session's next reply.",
		row: windowRow, heading: "AGENT\tACCOUNT\tWINDOW\tUSED\tRESETS\tRUNS OUT\tAGE", cells: windowCells,
	}.command(c, "usage", "Show how much of each plan's limits is used")
}

func windowRow(w planlimit.Window) listedWindow {
	row := listedWindow{
		Agent: w.Agent, Account: w.Account, Window: w.Window, UsedPercent: w.UsedPercent, ResetsAt: w.ResetsAt,
		SeenAt: w.SeenAt.Truncate(time.Second), RunsOutAt: orNull(w.RunsOutAt(time.Now())),
	}
	for _, id := range w.Spenders() {
		row.Sessions = append(row.Sessions, listedSpender{id, w.Spent[id]})
	}
	return row
}

func windowCells(w planlimit.Window) []string {
	const layout = "Mon 15:04"
	runsOut := "-"
	if at := w.RunsOutAt(time.Now()); !at.IsZero() {
		runsOut = at.Local().Format(layout)
	}
	return []string{
		w.Agent, w.Account, string(w.Window), fmt.Sprintf("%d%%", w.Percent()), w.ResetsAt.Local().Format(layout), runsOut,
		time.Since(w.SeenAt).Truncate(time.Second).String(),
	}
}
