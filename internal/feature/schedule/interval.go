package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// parseInterval reads "every 5 minutes" and "every 2 hours". Its standard spelling is cron's, which every version of Perch reads.
func parseInterval(fields []string) (rule Rule, isInterval bool, err error) {
	pattern := regexp.MustCompile(`^(?:(?:every|each) )?(\d{1,4})? ?(m|mins?|minutes?|h|hrs?|hours?|hourly)$`)
	match := pattern.FindStringSubmatch(strings.Join(fields, " "))
	if match == nil || match[1] == "" && match[2][0] == 'h' {
		return Rule{}, false, nil
	}
	minutes := 1
	if match[1] != "" {
		minutes, _ = strconv.Atoi(match[1]) // it is a few digits
	}
	if match[2][0] == 'h' {
		minutes *= 60
	}
	spelling, even := intervalAsCron(minutes)
	if !even {
		return Rule{}, true, fmt.Errorf("%d minutes do not go evenly into an hour, or whole hours into a day", minutes)
	}
	rule, err = parseCron(strings.Fields(spelling))
	return rule, true, err
}

// intervalAsCron fails for an interval that would leave a shorter gap at each hour or midnight.
func intervalAsCron(minutes int) (spelling string, even bool) {
	hours := minutes / 60
	switch {
	case minutes <= 0:
		return "", false
	case hours == 0:
		return fmt.Sprintf("*/%d * * * *", minutes), 60%minutes == 0
	}
	return fmt.Sprintf("0 */%d * * *", hours), minutes%60 == 0 && 24%hours == 0
}

// describeCron words an interval as one.
func describeCron(text string) string {
	var count int
	unit, minutesEach := "minute", 1
	if _, err := fmt.Sscanf(text, "*/%d", &count); err != nil {
		_, _ = fmt.Sscanf(text, "0 */%d", &count) // count stays zero for any other rule
		unit, minutesEach = "hour", 60
	}
	spelling, even := intervalAsCron(count * minutesEach)
	switch {
	case !even || spelling != text:
		return "Cron " + text
	case count == 1:
		return "Every " + unit
	}
	return fmt.Sprintf("Every %d %ss", count, unit)
}
