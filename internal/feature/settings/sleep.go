package settings

import (
	"fmt"
	"strings"
	"time"
)

// SleepAfter is how long a session may be idle before it goes to sleep, written as "2h" or "45m". Empty is never.
type SleepAfter string

const defaultSleepAfter SleepAfter = "2h"

// Duration is zero for never.
func (s SleepAfter) Duration() time.Duration {
	d, _ := time.ParseDuration(strings.ToLower(strings.ReplaceAll(string(s), " ", ""))) // check has the error
	return d
}

func (s SleepAfter) check() error {
	if s != "" && s.Duration() <= 0 {
		return fmt.Errorf(`sleep_after is %q; it must be a time such as "2h" or "45m", or empty for never`, s)
	}
	return nil
}
