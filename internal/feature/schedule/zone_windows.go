package schedule

import (
	"time"

	"golang.org/x/sys/windows"
)

// readZone returns the present offset from UTC. Go cannot load another of Windows' zones, with its rules.
func readZone() (string, error) {
	const daylight = 2 // TIME_ZONE_ID_DAYLIGHT
	var info windows.Timezoneinformation
	season, err := windows.GetTimeZoneInformation(&info)
	minutesWest := info.Bias + info.StandardBias
	if season == daylight {
		minutesWest = info.Bias + info.DaylightBias
	}
	return (time.Duration(-minutesWest) * time.Minute).String(), err
}

func parseZone(source string) (*time.Location, error) {
	east, err := time.ParseDuration(source)
	if err != nil || east == offset(time.Now()) {
		return time.Local, err
	}
	return time.FixedZone("Local", int(east.Seconds())), nil
}
