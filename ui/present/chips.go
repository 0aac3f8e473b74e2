package present

import (
	"fmt"
	"strconv"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/service"
	"perch/internal/tool/git"
	"perch/sessions"
	"perch/sessions/agent"
	"perch/sessions/status"
)

// Sign says what a chip is about.
type Sign int

// The signs.
const (
	NoSign Sign = iota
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
	Warning
	Pull
	NoChecks
	ChecksPending
	ChecksPassing
	ChecksFailing
	ReviewRequired
	ChangesRequested
	Approved
)

// Chip is one small fact on a tile.
type Chip struct {
	Sign Sign
	Text string
	// Marks follow the text.
	Marks [3]Sign
}

// Chips returns what is known of a session, the most needed first.
func Chips(facts service.Stats, activity []status.Item) (chips []Chip) {
	if facts.Branch != "" {
		chips = append(chips, Chip{Sign: Branch, Text: plain.Line(facts.Branch, longestTitle)})
		if facts.Dirty {
			chips[0].Sign = DirtyBranch
		}
	}
	for _, k := range activityKinds() {
		if done, all := k.count(activity); all > 0 && k.kind == status.Task {
			chips = append(chips, Chip{Sign: k.sign, Text: fmt.Sprintf("%d/%d", done, all)})
		} else if all > 0 {
			chips = append(chips, Chip{Sign: k.sign, Text: strconv.Itoa(all)})
		}
	}
	if facts.Added+facts.Removed > 0 {
		chips = append(chips, Chip{Sign: Lines, Text: "+" + Quantity(int64(facts.Added)) + " −" + Quantity(int64(facts.Removed))})
	}
	if facts.ContextPercent > 0 {
		chips = append(chips, Chip{Sign: Context, Text: strconv.Itoa(facts.ContextPercent) + "%"})
	}
	if total := facts.Tokens.Total(); total > 0 {
		chips = append(chips, Chip{Sign: Tokens, Text: Quantity(total) + " tok"})
	}
	return chips
}

// Explain spells the facts out, one to a line.
func Explain(facts service.Stats) string {
	var lines []string
	if facts.Branch != "" {
		lines = append(lines, "On "+plain.Line(facts.Branch, longestTitle))
		if facts.Dirty {
			lines[0] += ", with uncommitted changes"
		}
	}
	if facts.Added+facts.Removed > 0 {
		lines = append(lines, fmt.Sprintf("%s added, %d removed", Several(facts.Added, "line"), facts.Removed))
	}
	if facts.ContextPercent > 0 {
		lines = append(lines, fmt.Sprintf("%d%% of the context used", facts.ContextPercent))
	}
	if facts.Tokens.Total() > 0 {
		lines = append(lines, "Tokens: "+TokenKinds(facts.Tokens))
	}
	return strings.Join(lines, "\n")
}

// TokenKinds lists tokens by what they were spent on.
func TokenKinds(t agent.Tokens) string {
	return fmt.Sprintf("%s in · %s out · %s cache read · %s cache write",
		Quantity(t.Input), Quantity(t.Output), Quantity(t.CacheRead), Quantity(t.CacheWrite))
}

// AllTokens adds up the tokens of the sessions in list.
func AllTokens(list []sessions.Session, facts map[sessions.ID]service.Stats) (sum agent.Tokens) {
	for _, s := range list {
		sum = sum.Plus(facts[s.ID].Tokens)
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
