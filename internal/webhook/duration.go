package webhook

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"
)

const day = 24 * time.Hour

// splitNumber finds "1 5s", which could be a typo for several things.
var splitNumber = regexp.MustCompile(`[\d.]\s+[\d.]`)

// Duration is a length of time written as 500ms, 30s, 2m, 6h or 30d, in settings and JSON alike.
type Duration time.Duration

// ParseDuration reads one or more amounts with units, such as "1d12h". Letter case and spaces do not matter.
func ParseDuration(text string) (time.Duration, error) {
	d, ok := parseDuration(strings.ToLower(strings.Join(strings.Fields(text), "")))
	if !ok || splitNumber.MatchString(text) {
		return 0, fmt.Errorf("%s is not a duration; write a number and a unit, such as 500ms, 30s, 2m, 6h or 30d", Quote(text))
	}
	return d, nil
}

func parseDuration(text string) (time.Duration, bool) {
	if strings.ContainsAny(text, "+-") {
		return 0, false
	}
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		d, err := time.ParseDuration(text)
		return d, err == nil
	}
	daysAsHours, err := time.ParseDuration(days + "h")
	if err != nil || strings.Trim(days, "0123456789.") != "" || daysAsHours > math.MaxInt64/24 {
		return 0, false
	}
	remainder, err := time.ParseDuration("0s" + rest)
	total := daysAsHours*24 + remainder
	return total, err == nil && total >= 0
}

// String uses the largest unit that shows the duration as a whole number.
func (d Duration) String() string {
	length := time.Duration(d)
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}, {time.Second, "s"}, {time.Millisecond, "ms"}} {
		if length > 0 && length%unit.size == 0 {
			return fmt.Sprintf("%d%s", length/unit.size, unit.name)
		}
	}
	return length.String()
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}
