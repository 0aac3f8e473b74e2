package editor

import (
	"strconv"
	"strings"
)

// Location is a place in a file. Line and Column count from 1, and are 0 if not given.
type Location struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// ParseLocation reads "file:line" or "file:line:column". A web address with a port is neither.
func ParseLocation(text string) (Location, bool) {
	file, last, ok := cutNumber(text)
	if !ok || strings.Contains(text, "://") {
		return Location{}, false
	}
	if before, line, ok := cutNumber(file); ok {
		return Location{File: before, Line: line, Column: last}, true
	}
	return Location{File: file, Line: last}, true
}

func cutNumber(text string) (before string, number int, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	n, err := strconv.ParseUint(text[colon+1:], 10, 31)
	if colon < 1 || err != nil {
		return text, 0, false
	}
	return text[:colon], int(n), true
}
