package present

import (
	"fmt"
	"strings"

	"perch/internal/base/plain"
	"perch/sessions"
)

const namesInWarning = 5

// Interrupted says what ending these sessions would cut short, a line for
// each that has something at stake. It is empty if there is no need to ask.
func Interrupted(list []sessions.Session, atStake func(sessions.Session) string) string {
	var lines []string
	for _, s := range list {
		if stake := atStake(s); stake != "" {
			lines = append(lines, quoted(s)+" "+stake+".")
		}
	}
	if more := len(lines) - namesInWarning; more > 1 {
		lines = append(lines[:namesInWarning], fmt.Sprintf("%d more are in the middle of something.", more))
	}
	return strings.Join(lines, "\n")
}

// ShortName is a session's name for a place where text cannot be measured.
func ShortName(s sessions.Session) string { return plain.Line(s.Name, 48) }
