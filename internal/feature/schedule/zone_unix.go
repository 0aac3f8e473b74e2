//go:build unix

package schedule

import (
	"os"
	"time"
)

// readZone returns nothing if TZ is set, which time.Local follows and nothing can change.
func readZone() (string, error) {
	if _, fixed := os.LookupEnv("TZ"); fixed {
		return "", nil
	}
	data, err := os.ReadFile("/etc/localtime")
	return string(data), err
}

func parseZone(data string) (*time.Location, error) {
	return time.LoadLocationFromTZData("Local", []byte(data))
}
