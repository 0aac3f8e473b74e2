package present

import (
	"fmt"
	"strings"

	"perch/sessions"
)

// Counts is the number of sessions in each tone.
type Counts [Tones]int

// Count sorts sessions by tone.
func Count(list []sessions.Session) (counts Counts) {
	for _, s := range list {
		counts[SessionTone(s)]++
	}
	return counts
}

// String lists the counts, as "2 waiting · 1 working".
func (c Counts) String() string {
	var parts []string
	for tone := range Tones {
		if c[tone] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", c[tone], tone))
		}
	}
	if len(parts) == 0 {
		return "No sessions"
	}
	return strings.Join(parts, " · ")
}

// Badge is what the tray icon shows.
type Badge struct {
	// Tone is Waiting, Working, Failed, Limited or Idle.
	Tone Tone
	// Number counts the waiting sessions.
	Number int
}

// Badge counts waiting sessions, else shows working, error, a usage limit or quiet.
func (c Counts) Badge() Badge {
	for _, tone := range []Tone{Waiting, Working, Failed, Limited} {
		if c[tone] > 0 {
			return Badge{tone, c[Waiting]}
		}
	}
	return Badge{Tone: Idle}
}
