package webhook

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	timeExample = "2026-01-31T12:00:00Z"
	// longestTime is well above any spelling of a time, and bounds the work that a text can cause.
	longestTime = 128
)

var (
	// yearFirst finds 2026-01-31, 2026/1/31, 2026.01.31 and 20260131. With the year last, day and month could be either way round.
	yearFirst = regexp.MustCompile(`^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))`)
	// unixTime finds a count of seconds or milliseconds, which starts like 20260131.
	unixTime = regexp.MustCompile(`^\d{9}`)
	// timeOfDay finds 12:00, 12:00:00.5, 1:00 PM and T120000.
	timeOfDay = regexp.MustCompile(`^(?:(?:T|,? )(\d\d?):(\d\d)(?::(\d\d))?|T(\d\d)(\d\d)(\d\d)?)([.,]\d+)?(?: ?([AP]M))?`)
	// zoneOffset finds +03, +0300, +03:00 and GMT+3. Go, Java and JavaScript add the zone's name, which the offset makes needless.
	zoneOffset = regexp.MustCompile(`^ ?(?:UTC|GMT)?([+ -])(\d\d?)(?::?(\d\d)(?::(\d\d))?)?(?: [A-Z]{3,5}| [+-]\d+| \(.+\))?$`)
	zoneUTC    = regexp.MustCompile(`^ ?(?:Z|UTC|GMT)$`)
	zoneRegion = regexp.MustCompile(`\[[A-Z][A-Z0-9_/+-]*\]$`)
	// monthByName finds the dates of HTTP and mail (Sat, 31 Jan 2026) and of JavaScript (Sat Jan 31 2026).
	monthByName = regexp.MustCompile(`^(?:[A-Z]{3},? )?(?:(\d\d?) ([A-Z]{3})|([A-Z]{3}) (\d\d?),?) (\d{4})`)
)

// ParseTime reads a date, a time of day and a zone, as RFC 3339, ISO 8601, databases and programming languages write them.
// Letter case and spaces do not matter, seconds may be left out, and a space stands for the "+" that a query string lost.
// The error starts with the quoted text, and says what to write.
func ParseTime(text string) (time.Time, error) {
	moment, hasZone, err := parseTime(text)
	if err == nil && !hasZone {
		return time.Time{}, fmt.Errorf("%s has no zone; give a date, a time and a zone such as Z or +03:00, as in %s", Quote(text), timeExample)
	}
	return moment, err
}

// ParseTimeAssumingUTC is ParseTime for input where a time without a zone, or a date alone, is documented to be in UTC.
func ParseTimeAssumingUTC(text string) (time.Time, error) {
	moment, _, err := parseTime(text)
	return moment, err
}

func parseTime(text string) (moment time.Time, hasZone bool, err error) {
	refuse := func(why string) (time.Time, bool, error) {
		return time.Time{}, false, fmt.Errorf("%s %s, as in %s", Quote(text), why, timeExample)
	}
	const unreadable = "is not a time; give a date with the year first, a time and a zone"
	if len(text) > longestTime {
		return refuse(unreadable)
	}
	rest := withYearFirst(strings.ToUpper(strings.Join(strings.Fields(text), " ")))
	date := yearFirst.FindStringSubmatch(rest)
	if date == nil || unixTime.MatchString(rest) {
		return refuse(unreadable)
	}
	rest = rest[len(date[0]):]
	moment, err = time.Parse("2006-1-2", date[1]+"-"+date[2]+date[4]+"-"+date[3]+date[5])
	if err != nil {
		return refuse("is not a day of the calendar; give the year, the month and the day")
	}
	if clock := timeOfDay.FindStringSubmatch(rest); clock != nil {
		sinceMidnight, ok := readClock(clock)
		if !ok {
			return refuse("is not a time of day; give one from 00:00:00 to 23:59:59")
		}
		moment = moment.Add(sinceMidnight)
		rest = rest[len(clock[0]):]
	} else if rest != "" && rest != "Z" && rest != " UTC" && rest[0] != '+' {
		// What follows the date may be an hour as well as an offset.
		return refuse(unreadable)
	}
	offset, ok := readZone(rest)
	if !ok {
		return refuse("has a zone that cannot be read; give Z or an offset such as +03:00")
	}
	moment = moment.Add(-offset)
	if year := moment.Year(); year < 1 || year > 9999 {
		return refuse("is out of range; give a time in the years 1 to 9999 UTC")
	}
	return moment, rest != "", nil
}

// withYearFirst respells a date whose month has its English name, and leaves any other text as it is.
func withYearFirst(text string) string {
	named := monthByName.FindStringSubmatch(text)
	if named == nil {
		return text
	}
	month, err := time.Parse("Jan", named[2]+named[3])
	if err != nil {
		return text
	}
	return fmt.Sprintf("%s-%d-%s%s", named[5], month.Month(), named[1]+named[4], text[len(named[0]):])
}

// readClock takes a match of timeOfDay.
func readClock(clock []string) (sinceMidnight time.Duration, ok bool) {
	hour, minute, second := digits(clock[1]+clock[4]), digits(clock[2]+clock[5]), digits(clock[3]+clock[6])
	fraction, halfOfDay := clock[7], clock[8]
	if halfOfDay != "" {
		if hour < 1 || hour > 12 {
			return 0, false
		}
		hour %= 12
		if halfOfDay == "PM" {
			hour += 12
		}
	}
	var nanoseconds int
	if fraction != "" {
		if clock[3]+clock[6] == "" {
			return 0, false
		}
		nanoseconds = digits((fraction[1:] + "00000000")[:9])
	}
	// RFC 3339 allows a leap second, which is read as the second after it.
	isLeap := minute == 59 && second == 60
	return clockTime(hour, minute, second) + time.Duration(nanoseconds), hour < 24 && minute < 60 && (second < 60 || isLeap)
}

// readZone returns how far a zone is ahead of UTC. It refuses a name such as CST, which stands for several zones.
func readZone(text string) (offset time.Duration, ok bool) {
	if text == "" {
		return 0, true
	}
	text = zoneRegion.ReplaceAllString(text, "")
	if zoneUTC.MatchString(text) {
		return 0, true
	}
	zone := zoneOffset.FindStringSubmatch(text)
	if zone == nil {
		return 0, false
	}
	hours, minutes, seconds := digits(zone[2]), digits(zone[3]), digits(zone[4])
	offset = clockTime(hours, minutes, seconds)
	if zone[1] == "-" {
		offset = -offset
	}
	return offset, hours < 24 && minutes < 60 && seconds < 60
}

// digits reads a part that a pattern above has matched, as a count of some unit. One that was left out is zero.
func digits(text string) int {
	count, _ := strconv.Atoi(text)
	return count
}

func clockTime(hours, minutes, seconds int) time.Duration {
	return time.Duration(3600*hours+60*minutes+seconds) * time.Second
}

// earliest takes a zero time as one that does not come.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
