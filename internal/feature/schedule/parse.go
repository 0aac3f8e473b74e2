package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/robfig/cron/v3"

	"perch/internal/base/plain"
)

// period is how often a rule in words repeats.
type period string

const (
	hourly   period = "hourly"
	daily    period = "daily"
	weekdays period = "weekdays"
	weekly   period = "weekly"
)

func (p period) example() string {
	switch p {
	case hourly:
		return `"hourly :15"`
	case daily:
		return `"daily 03:00"`
	case weekdays:
		return `"weekdays 08:30"`
	case weekly:
		return `"weekly mon 09:00"`
	}
	return `"hourly :15", "daily 03:00", "weekdays 08:30", "weekly mon 09:00" or five cron fields`
}

// Parse reads a rule as people type it: "Daily 3:00", "every Monday at 9am", "*/20
// 9-17 * * 1-5". The error names the error and shows an example.
func Parse(text string) (rule Rule, err error) {
	text = strings.ToLower(text)
	example := `"30 8 * * 1-5", which is minute, hour, day, month and weekday`
	fields := strings.Fields(text)
	rule, isInterval, err := parseInterval(fields)
	switch {
	case isInterval:
		example = `"every 5 minutes" or "every 2 hours"`
	case isCron(fields):
		rule, err = parseCron(fields)
	default:
		var p phrase
		if err = p.read(text); err == nil {
			rule, err = p.rule()
		}
		example = p.period.example()
	}
	if err != nil {
		return Rule{}, fmt.Errorf("%w; a schedule looks like %s", err, example)
	}
	return rule, nil
}

func isCron(fields []string) bool {
	numeric := func(field string) bool { return strings.Trim(field, "0123456789*?,/-") == "" }
	return len(fields) > 1 && numeric(fields[0]) && numeric(fields[1])
}

func parseCron(fields []string) (Rule, error) {
	if len(fields) != 5 {
		return Rule{}, fmt.Errorf("cron has five fields, not %d", len(fields))
	}
	text := strings.Join(fields, " ")
	times, err := compile(strings.Join(fields[:4], " ") + " " + sundayAsZero(fields[4]))
	return Rule{text: text, description: describeCron(text), times: times}, err
}

// sundayAsZero rewrites the 7 that crontab allows for Sunday, and the library does not.
func sundayAsZero(field string) string {
	days := strings.Split(field, ",")
	for i, day := range days {
		if day == "7" {
			days[i] = "0"
		} else if from, ok := strings.CutSuffix(day, "-7"); ok {
			days[i] = from + "-6,0"
		}
	}
	return strings.Join(days, ",")
}

func compile(fields string) (*cron.SpecSchedule, error) {
	parsed, err := cron.ParseStandard(fields)
	if err != nil {
		return nil, err
	}
	times, ok := parsed.(*cron.SpecSchedule)
	if !ok || times.Next(time.Unix(0, 0).UTC()).IsZero() {
		return nil, errors.New("that date never comes")
	}
	return times, nil
}

// phrase is the parts of a rule in words, which may come in any order.
type phrase struct {
	period period
	days   []time.Weekday
	clock  string
}

func (p *phrase) read(text string) error {
	var clock []string
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	for _, word := range words {
		day, isDay := parseWeekday(word)
		switch period := parsePeriod(word); {
		case slices.Contains([]string{"every", "each", "at", "on", "and"}, word):
		case period != "" && p.period != "" && period != p.period:
			return fmt.Errorf("it cannot be both %s and %s", p.period, period)
		case period != "":
			p.period = period
		case isDay:
			p.days = append(p.days, day)
		case isClockWord(word):
			clock = append(clock, word)
		default:
			return fmt.Errorf("%q is not a period, a day or a time", plain.Line(word, 30))
		}
	}
	p.clock = strings.Join(clock, " ")
	if p.period == "" && len(p.days) > 0 {
		p.period = weekly
	}
	if p.period == hourly && countsHours(words) {
		return errors.New("an interval with a time or a day needs cron, such as 15 */2 * * * for every two hours at :15")
	}
	return nil
}

// countsHours tells the 2 of "every 2 hours" from that of "at 2 hourly", which is a minute.
func countsHours(words []string) bool {
	count := slices.IndexFunc(words, func(word string) bool { return parsePeriod(word) == hourly }) - 1
	return count >= 0 && strings.Trim(words[count], "0123456789") == "" && (count == 0 || words[count-1] != "at")
}

func parsePeriod(word string) period {
	switch word {
	case "hourly", "hour", "hours":
		return hourly
	case "daily", "day", "everyday", "nightly":
		return daily
	case "weekdays", "weekday", "mon-fri":
		return weekdays
	case "weekly", "week":
		return weekly
	}
	return ""
}

func parseWeekday(word string) (time.Weekday, bool) {
	for day := range time.Saturday + 1 {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String())+"s", word) {
			return day, true
		}
	}
	return 0, false
}

func isClockWord(word string) bool {
	return strings.ContainsAny(word, "0123456789") || slices.Contains([]string{"am", "pm", "a.m.", "p.m.", "noon", "midnight"}, word)
}

func (p phrase) rule() (rule Rule, err error) {
	switch {
	case p.period == "":
		return rule, errors.New("it does not say how often")
	case p.period == weekly && len(p.days) == 0:
		return rule, errors.New("it does not say which day")
	case p.period != weekly && len(p.days) > 0:
		return rule, fmt.Errorf("it cannot be both %s and on %ss", p.period, p.days[0])
	case p.period == hourly:
		return hourlyRule(p.clock)
	}
	hour, minute, err := parseClock(p.clock)
	if err != nil {
		return rule, err
	}
	text, description, days := "daily", "Daily", "*"
	switch p.period {
	case weekdays:
		text, description, days = "weekdays", "Weekdays", "1-5"
	case weekly:
		var short, long []string
		for _, day := range slices.Compact(slices.Sorted(slices.Values(p.days))) {
			short, long = append(short, strings.ToLower(day.String()[:3])), append(long, day.String()+"s")
		}
		days = strings.Join(short, ",")
		text, description = "weekly "+days, strings.Join(long, ", ")
	}
	clock := fmt.Sprintf("%02d:%02d", hour, minute)
	times, err := compile(fmt.Sprintf("%d %d * * %s", minute, hour, days))
	return Rule{text: text + " " + clock, description: description + " at " + clock, times: times}, err
}

func hourlyRule(clock string) (Rule, error) {
	minute, ok := 0, true
	if clock != "" {
		minute, ok = number(strings.TrimPrefix(clock, ":"), 59)
	}
	if !ok {
		return Rule{}, fmt.Errorf("%q is not a minute from :00 to :59", clock)
	}
	times, err := compile(fmt.Sprintf("%d * * * *", minute))
	return Rule{text: fmt.Sprintf("hourly :%02d", minute), description: fmt.Sprintf("Hourly at :%02d", minute), times: times}, err
}

// parseClock reads a time with minutes and no am or pm on the 24-hour clock.
func parseClock(text string) (hour, minute int, err error) {
	switch text {
	case "":
		return 0, 0, errors.New("it does not say at what time")
	case "noon":
		return 12, 0, nil
	case "midnight":
		return 0, 0, nil
	}
	digits, am := strings.CutSuffix(strings.NewReplacer("a.m.", "am", "p.m.", "pm", ".", ":").Replace(text), "am")
	digits, pm := strings.CutSuffix(digits, "pm")
	hours, minutes, hasMinutes := strings.Cut(strings.TrimSpace(digits), ":")
	if !hasMinutes {
		minutes = "00"
	}
	hour, hourOK := number(hours, 23)
	minute, minuteOK := number(minutes, 59)
	twelveHour := hour >= 1 && hour <= 12
	switch {
	case !hourOK || !minuteOK || len(minutes) != 2 || am && pm || (am || pm) && !twelveHour:
		return 0, 0, fmt.Errorf("%q is not a time of day", text)
	case am:
		hour %= 12
	case pm:
		hour = hour%12 + 12
	case !hasMinutes && twelveHour:
		return 0, 0, fmt.Errorf("%d could be %[1]dam or %[1]dpm", hour)
	}
	return hour, minute, nil
}

func number(digits string, most int) (int, bool) {
	n, err := strconv.ParseUint(digits, 10, 8)
	return int(n), err == nil && int(n) <= most
}
