package present

import (
	"fmt"
	"strings"

	"perch/internal/plain"
	"perch/sessions"
)

const namesInWarning = 5

// Interrupted says what ending these sessions would cut short, a line for
// each that is occupied. It is empty if there is no need to ask.
func Interrupted(list []sessions.Session) string {
	var lines []string
	for _, s := range list {
		if !s.Occupied() {
			continue
		}
		doing := "has work in the background"
		if tone := ToneOf(s.Status.State); tone == Working || tone == Waiting {
			doing = "is " + tone.String()
		}
		lines = append(lines, quoted(s)+" "+doing+".")
	}
	if more := len(lines) - namesInWarning; more > 1 {
		lines = append(lines[:namesInWarning], fmt.Sprintf("%d more are working or waiting.", more))
	}
	return strings.Join(lines, "\n")
}

// ShortName is a session's name for a place where text cannot be measured.
func ShortName(s sessions.Session) string { return plain.Line(s.Name, 48) }
