package board

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The parts of a date, in the form that normalizeDate leaves. The usual ones come first.
var (
	dayLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006",
		"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2-Jan-2006",
	}
	clockLayouts = []string{"", " 15:04:05", " 15:04", " 3:04 PM", " 3:04PM", " 3:04:05 PM", " 3PM", " 150405"}
	zoneLayouts  = []string{"", "Z07:00", " Z07:00", "Z0700", " Z0700", "Z07", " Z07", " Z0700 MST", " MST"}
)

// parseDate reads a date as people and their tools write one. With no zone it is local.
func parseDate(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return t.Local(), nil // a zone made by Parse would keep two readings of a card from being equal
	}
	switch n, err := strconv.ParseInt(text, 10, 64); {
	case err == nil && len(text) == 10:
		return time.Unix(n, 0), nil
	case err == nil && len(text) == 13:
		return time.UnixMilli(n), nil
	}
	text = normalizeDate(text)
	if t := readDate(text, dayLayouts...); !t.IsZero() {
		return t, nil
	}
	switch dayFirst, monthFirst := readDate(text, "2/1/2006", "2-1-2006"), readDate(text, "1/2/2006", "1-2-2006"); {
	case dayFirst.IsZero() && monthFirst.IsZero():
		return time.Time{}, errors.New("is not a date; write it as 2027-01-31 09:30")
	case dayFirst.IsZero():
		return monthFirst, nil
	case monthFirst.IsZero() || monthFirst.Equal(dayFirst):
		return dayFirst, nil
	}
	return time.Time{}, errors.New("could have the day or the month first; write it as 2027-01-31")
}

// normalizeDate leaves a day, a time and a zone, in that order, with single spaces.
func normalizeDate(text string) string {
	var words []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.ToUpper(strings.Trim(text, "[]")), ",", " ")) {
		day := strings.TrimRight(word, "STNDRH") // as in 31st
		switch {
		case word == "AT" || len(word) >= 3 && slices.Contains([]string{"MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"}, word[:3]):
		case word[0] > '9':
			words = append(words, word)
		case len(day) <= 2:
			words = append(words, day)
		default:
			words = append(words, strings.Replace(word, "T", " ", 1))
		}
	}
	// date and git put the year after the time.
	if len(words) > 3 && strings.Contains(words[2], ":") {
		if i := slices.IndexFunc(words[3:], func(word string) bool { return len(word) == 4 && strings.Trim(word, "0123456789") == "" }); i >= 0 {
			words = slices.Concat(words[:2], words[3+i:4+i], words[2:3+i], words[4+i:])
		}
	}
	return strings.Join(words, " ")
}

// readDate returns the zero time if text fits none of days.
func readDate(text string, days ...string) time.Time {
	for _, day := range days {
		for _, clock := range clockLayouts {
			for _, zone := range zoneLayouts {
				t, err := time.ParseInLocation(day+clock+zone, text, time.Local)
				// Parse takes the name of a zone that it does not know for UTC.
				if name, offset := t.Zone(); err == nil && (zone != " MST" || offset != 0 || name == "UTC" || name == "GMT" || t.Location() == time.Local) {
					return t.Local()
				}
			}
		}
	}
	return time.Time{}
}
