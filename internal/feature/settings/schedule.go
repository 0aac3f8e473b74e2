package settings

import "fmt"

func checkScheduleLimit(percent int) error {
	if percent < 1 || percent > 100 {
		return fmt.Errorf("schedule_limit_percent is %d; it must be from 1 to 100", percent)
	}
	return nil
}
