package present

import (
	"fmt"
	"strconv"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/feature/evidence"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/status"
)

// ChipKind says what a chip is about.
type ChipKind int

// The signs.
const (
	NoChip ChipKind = iota
	Branch
	DirtyBranch
	Subagents
	Teammates
	Shells
	Tasks
	Workflows
	Schedules
	Lines
	Context
	Tokens
	Tabs
	Port
	Check
	FailedCheck
	SendCheck
	Warning
	Pull
	NoChecks
	ChecksPending
	ChecksPassing
	ChecksFailing
	ReviewRequired
	ChangesRequested
	Approved
	Machine
)

// Chip is one small fact on a tile.
type Chip struct {
	Kind ChipKind
	Text string
	// Marks follow the text.
	Marks [3]ChipKind
}

// PortChips is how many of a session's ports get a chip. Its menu has more.
const PortChips = 2

// PortHost names a port of the session's machine.
func PortHost(port int) string { return "localhost:" + strconv.Itoa(port) }

// PortURL is the page that a port serves.
func PortURL(port int) string { return "http://" + PortHost(port) + "/" }

// Chips returns what is known of a session, the most needed first.
func Chips(stats service.Stats, activity []status.Item) (chips []Chip) {
	if stats.Branch != "" {
		chips = append(chips, Chip{Kind: Branch, Text: plain.Line(stats.Branch, longestTitle)})
		if stats.Dirty {
			chips[0].Kind = DirtyBranch
		}
	}
	if state := stats.Check.State; state == evidence.Failed {
		chips = append(chips, Chip{Kind: FailedCheck, Text: CheckLabel(stats)}, Chip{Kind: SendCheck, Text: "send to agent"})
	} else if state != "" {
		chips = append(chips, Chip{Kind: Check, Text: CheckLabel(stats)})
	}
	for _, port := range stats.Ports[:min(len(stats.Ports), PortChips)] {
		chips = append(chips, Chip{Kind: Port, Text: ":" + strconv.Itoa(port)})
	}
	for _, k := range activityKinds() {
		if done, all := k.count(activity); all > 0 && k.kind == status.Task {
			chips = append(chips, Chip{Kind: k.sign, Text: fmt.Sprintf("%d/%d", done, all)})
		} else if all > 0 {
			chips = append(chips, Chip{Kind: k.sign, Text: strconv.Itoa(all)})
		}
	}
	if stats.Added+stats.Removed > 0 {
		chips = append(chips, Chip{Kind: Lines, Text: "+" + Quantity(int64(stats.Added)) + " –" + Quantity(int64(stats.Removed))})
	}
	if stats.ContextPercent > 0 {
		chips = append(chips, Chip{Kind: Context, Text: strconv.Itoa(stats.ContextPercent) + "%"})
	}
	if total := stats.Tokens.Total(); total > 0 {
		chips = append(chips, Chip{Kind: Tokens, Text: Quantity(total) + " tok"})
	}
	return chips
}

// CheckLabel says what is known of a session's check, which may be nothing.
func CheckLabel(stats service.Stats) string {
	switch {
	case stats.Check.State == "":
		return ""
	case stats.Check.Unwatched:
		return string(stats.Check.State) + ", may be stale"
	}
	return "check " + string(stats.Check.State)
}

// ExplainCheck is CheckLabel in full.
func ExplainCheck(stats service.Stats) string {
	if stats.Check.Unwatched {
		return "The last check " + string(stats.Check.State) + ". This checkout is too large to watch, so a later edit of yours may have gone unnoticed"
	}
	return map[evidence.State]string{
		evidence.Running: "The check is running, or waits for another session's",
		evidence.Passed:  "The check passed on these files",
		evidence.Failed:  "The check failed on these files",
		evidence.Stale:   "The check has no result for these files",
	}[stats.Check.State]
}

// Explain spells the facts out, one to a line.
func Explain(stats service.Stats) string {
	var lines []string
	if stats.Branch != "" {
		lines = append(lines, "On "+plain.Line(stats.Branch, longestTitle))
		if stats.Dirty {
			lines[0] += ", with uncommitted changes"
		}
	}
	if stats.Added+stats.Removed > 0 {
		lines = append(lines, fmt.Sprintf("%s added, %d removed", Plural(stats.Added, "line"), stats.Removed))
	}
	if stats.Check.State != "" {
		lines = append(lines, ExplainCheck(stats))
	}
	if len(stats.Ports) > 0 {
		var hosts []string
		for _, port := range stats.Ports {
			hosts = append(hosts, PortHost(port))
		}
		lines = append(lines, "Listening on "+plain.Line(strings.Join(hosts, ", "), longestTitle))
	}
	if stats.ContextPercent > 0 {
		lines = append(lines, fmt.Sprintf("%d%% of the context used", stats.ContextPercent))
	}
	if stats.Tokens.Total() > 0 {
		lines = append(lines, "Tokens: "+TokenKinds(stats.Tokens))
	}
	return strings.Join(lines, "\n")
}

// TokenKinds lists tokens by what they were spent on.
func TokenKinds(t agent.Tokens) string {
	return fmt.Sprintf("%s in · %s out · %s cache read · %s cache write",
		Quantity(t.Input), Quantity(t.Output), Quantity(t.CacheRead), Quantity(t.CacheWrite))
}

// AllTokens adds up the tokens of the sessions in list.
func AllTokens(list []sessions.Session, stats map[sessions.ID]service.Stats) (sum agent.Tokens) {
	for _, s := range list {
		sum = sum.Plus(stats[s.ID].Tokens)
	}
	return sum
}

// Quantity writes a number in few characters, rounded down: "950", "1.2k", "48k", "3.1M".
func Quantity(n int64) string {
	unit, suffix := int64(1), ""
	for _, next := range []string{"k", "M", "B"} {
		if n >= unit*1000 {
			unit, suffix = unit*1000, next
		}
	}
	text := strconv.FormatInt(n/unit, 10)
	if tenths := n % unit * 10 / unit; n < 10*unit && tenths > 0 {
		text += "." + strconv.FormatInt(tenths, 10)
	}
	return text + suffix
}

// ChangesSince chooses the uncommitted changes, unless all are committed.
func ChangesSince(stats service.Stats) git.Since {
	if !stats.Dirty && stats.Added+stats.Removed > 0 {
		return git.BranchPoint
	}
	return git.LastCommit
}

// Checkout says where a session works: on which branch, if any, and in which folder.
func Checkout(s sessions.Session, stats service.Stats, home string) string {
	if stats.Branch == "" {
		return SessionFolder(s, home)
	}
	return plain.Join(Position(stats), CheckLabel(stats), SessionFolder(s, home))
}
