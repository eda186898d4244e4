// Package duration reads lengths of time as people write them.
package duration

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Day is 24 hours.
const Day = 24 * time.Hour

// Parse is [time.ParseDuration] with a leading number of days, as in "30d" or
// "1d12h". It ignores case and spaces, and refuses a negative length.
func Parse(text string) (time.Duration, error) {
	rest := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	bad := fmt.Errorf("%q is not a length of time; write it like 90s, 15m, 12h or 30d", text)

	var days time.Duration
	if count, after, ok := strings.Cut(rest, "d"); ok {
		n, err := strconv.ParseUint(count, 10, 16)
		if err != nil {
			return 0, bad
		}
		days, rest = time.Duration(n)*Day, after
		if rest == "" {
			return days, nil
		}
	}
	d, err := time.ParseDuration(rest)
	if err != nil || d < 0 || days+d < 0 {
		return 0, bad
	}
	return days + d, nil
}
