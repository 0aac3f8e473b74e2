package schedule

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // for machines that have none
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func zone(name string) *time.Location { return must(time.LoadLocation(name)) }

const minutes = "2006-01-02 15:04"

func at(reading, zoneName string) time.Time {
	return must(time.ParseInLocation(minutes, reading, zone(zoneName)))
}

func TestSchedulesAreTakenAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"hourly :15": "hourly :15", "Hourly": "hourly :00", "every hour at 5": "hourly :05", "at 5 hourly": "hourly :05",
		"Daily 3:00": "daily 03:00", " daily  at 3 PM ": "daily 15:00", "12am daily": "daily 00:00", "every day at noon": "daily 12:00",
		"daily 18": "daily 18:00", "daily 7.30 p.m.": "daily 19:30", "daily\u00a012:30pm": "daily 12:30",
		"Weekdays 8:30": "weekdays 08:30", "mon-fri 9am": "weekdays 09:00",
		"weekly Monday 9am": "weekly mon 09:00", "every Thurs and Sunday, 17:45": "weekly sun,thu 17:45",
		"*/20  9-17 * * MON-FRI": "*/20 9-17 * * mon-fri", "0 0 29 2 *": "0 0 29 2 *",
		"every 5 minutes": "*/5 * * * *", "Every minute": "*/1 * * * *", "every 30m": "*/30 * * * *", "every 120 min": "0 */2 * * *",
		"each 2 hours": "0 */2 * * *", "every  6 hours": "0 */6 * * *", "4 hourly": "0 */4 * * *",
	} {
		rule, err := Parse(typed)
		if err != nil || rule.String() != want || must(Parse(want)).Describe() != rule.Describe() {
			t.Errorf("%q gives %q, %v; want %q", typed, rule, err, want)
		}
	}
}

func TestAnIntervalIsDescribedAsOne(t *testing.T) {
	for typed, want := range map[string]string{
		"every 5 minutes": "Every 5 minutes", "*/1 * * * *": "Every minute", "0 */2 * * *": "Every 2 hours",
		"*/7 * * * *": "Cron */7 * * * *", "*/5 9 * * *": "Cron */5 9 * * *", "*/60 * * * *": "Cron */60 * * * *",
	} {
		if got := must(Parse(typed)).Describe(); got != want {
			t.Errorf("%q is %q, want %q", typed, got, want)
		}
	}
}

func TestABadScheduleNamesTheFaultAndShowsAnExample(t *testing.T) {
	for typed, fault := range map[string]string{
		"": "how often", "9am": "how often", "daily": "what time", "weekly 9am": "which day", "daily 9": "9am or 9pm",
		"daily 25:00": "not a time", "daily 3:60": "not a time", "daily 13pm": "not a time", "daily 3:5": "not a time",
		"daily 9am 5pm": "not a time", "daily 9am UTC": `"utc"`, "hourly :75": "not a minute", "hourly 3:15": "not a minute",
		"every 7 minutes": "evenly", "every 90 minutes": "evenly", "every 5 hours": "evenly", "every 0 minutes": "evenly",
		"every 2 hours at 15": "needs cron", "daily monday 9am": "both", "daily weekly 9am": "both", "weekly t 9am": `"t"`,
		"0 0 30 2 *": "never comes", "* * * *": "not 4", "0 * * * * *": "not 6", "61 * * * *": "above maximum", "TZ=UTC": "not a period",
	} {
		if _, err := Parse(typed); err == nil || !strings.Contains(err.Error(), fault) || !strings.Contains(err.Error(), `looks like "`) {
			t.Errorf("%q gives %v, want %q and an example", typed, err, fault)
		}
	}
}

func TestWallTimeIsKeptAndAnOddHourRunsOnce(t *testing.T) {
	for _, c := range []struct{ rule, zone, from, want string }{
		{"daily 09:00", "America/New_York", "2027-03-13 00:00", "13 09:00 -0500, 14 09:00 -0400, 15 09:00 -0400"},
		{"daily 02:30", "America/New_York", "2027-03-13 00:00", "13 02:30 -0500, 14 03:00 -0400, 15 02:30 -0400"},
		{"*/30 * * * *", "America/New_York", "2027-03-14 01:00", "14 01:30 -0500, 14 03:00 -0400, 14 03:30 -0400"},
		{"daily 02:30", "Europe/Berlin", "2027-10-30 00:00", "30 02:30 +0200, 31 02:30 +0200, 01 02:30 +0100"},
		{"hourly :15", "America/New_York", "2027-11-07 00:00", "07 00:15 -0400, 07 01:15 -0400, 07 02:15 -0500"},
		{"daily 00:00", "America/Santiago", "2027-09-03 12:00", "04 00:00 -0400, 05 01:00 -0300, 06 00:00 -0300"},
		{"daily 12:00", "Pacific/Apia", "2011-12-29 00:00", "29 12:00 -1000, 31 00:00 +1400, 31 12:00 +1400"},
		{"0 9 * * 6-7", "UTC", "2027-01-01 00:00", "02 09:00 +0000, 03 09:00 +0000, 09 09:00 +0000"},
	} {
		var got []string
		for _, slot := range must(Parse(c.rule)).Upcoming(at(c.from, c.zone), 3) {
			got = append(got, slot.Format("02 15:04 -0700"))
		}
		if !slices.Equal(got, strings.Split(c.want, ", ")) {
			t.Errorf("%s in %s: got %v, want %s", c.rule, c.zone, got, c.want)
		}
	}
}

func TestTheZoneIsFollowedAndOutlastsItsFile(t *testing.T) {
	source, fault := "Asia/Tokyo", error(nil)
	zones := zoneCache{read: func() (string, error) { return source, fault }, parse: time.LoadLocation}
	tokyo := zones.current()
	if zones.current() != tokyo {
		t.Error("an unchanged zone looks new")
	}
	source, fault = "", errors.New("being replaced")
	if zones.current() != tokyo {
		t.Error("the zone was lost with its file")
	}
	source, fault = "Europe/Paris", nil
	if zones.current().String() != source {
		t.Errorf("still in %v", zones.current())
	}
}
