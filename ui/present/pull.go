package present

import (
	"strconv"
	"strings"

	"perch/internal/base/plain"
	"perch/internal/feature/github/pullowner"
	"perch/internal/tool/gh"
)

// PrimaryPull returns the pull request that a tile shows: a failing one, else an open one, and of those the newest.
func (r Row) PrimaryPull() (foremost pullowner.Pull, ok bool) {
	highest := 0
	for _, p := range r.Pulls {
		urgency := 1
		if p.Summary.Failed() {
			urgency = 2
		} else if p.Summary.Ended() {
			urgency = 0
		}
		if urgency >= highest {
			foremost, highest = p, urgency
		}
	}
	return foremost, len(r.Pulls) > 0
}

func pullChip(p pullowner.Pull, others int) Chip {
	chip, s := Chip{Kind: Pull, Text: number(p)}, p.Summary
	if s.State != "" && s.State != pullowner.Open {
		chip.Text += " " + string(s.State)
	} else if s.Queued {
		chip.Text += " queued"
	}
	if others > 0 {
		chip.Text += " +" + strconv.Itoa(others)
	}
	if !s.Ended() {
		chip.Marks[0], _ = checksOf(s.Checks)
		chip.Marks[1], _ = reviewOf(s.Review)
	}
	if s.Error != "" {
		chip.Marks[2] = Warning
	}
	return chip
}

func number(p pullowner.Pull) string { return "#" + strconv.Itoa(p.Ref.Number) }

// PullTitle names a pull request by its number and title, or its repository until that is known.
func PullTitle(p pullowner.Pull) string {
	if title := plain.Line(p.Summary.Title, longestTitle); title != "" {
		return number(p) + " " + title
	}
	return plain.Line(number(p)+" in "+p.Ref.Repo.Owner+"/"+p.Ref.Repo.Name, longestTitle)
}

// PullStatus describes a pull request's state, and on another line why that may be out of date.
func PullStatus(s pullowner.Summary) string {
	var parts []string
	if s.State != "" {
		parts = append(parts, string(s.State))
	}
	if s.Queued && !s.Ended() {
		parts = append(parts, "in the merge queue")
	}
	if _, words := checksOf(s.Checks); words != "" && !s.Ended() {
		parts = append(parts, words)
	}
	if sign, words := reviewOf(s.Review); sign != NoChip && !s.Ended() {
		parts = append(parts, words)
	}
	text := strings.Join(parts, " · ")
	switch {
	case s.Error != "":
		return strings.TrimSpace(text + "\nIt could not be read: " + plain.Line(s.Error, 2*longestCause))
	case text == "":
		return "not read yet"
	}
	return text
}

func checksOf(c pullowner.Checks) (ChipKind, string) {
	switch c {
	case pullowner.NoChecks:
		return NoChecks, "no checks"
	case pullowner.Pending:
		return ChecksPending, "checks running"
	case pullowner.Passing:
		return ChecksPassing, "checks pass"
	case pullowner.Failing:
		return ChecksFailing, "checks fail"
	case gh.UnknownChecks:
		return NoChip, "checks unknown"
	}
	return NoChip, ""
}

func reviewOf(r pullowner.Review) (ChipKind, string) {
	switch r {
	case pullowner.Approved:
		return Approved, "approved"
	case pullowner.ChangesRequested:
		return ChangesRequested, "changes requested"
	case pullowner.ReviewRequired:
		return ReviewRequired, "awaits review"
	}
	return NoChip, ""
}
