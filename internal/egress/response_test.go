package egress

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestReadExcerptStopsAtTheByteCap(t *testing.T) {
	body := strings.NewReader("start" + strings.Repeat("x", 29995))
	if kept := readExcerpt(body, 20000, 5); string(kept) != "start" || body.Len() != 10000 {
		t.Errorf("kept %.20q and left %d bytes", kept, body.Len())
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	at := func(offset time.Duration) string { return now.Add(offset).Format(http.TimeFormat) }
	for _, c := range []struct {
		value, date string
		want        time.Duration
	}{
		{"", "", 0},
		{"30", "", 30 * time.Second},
		{"-1", "", 0},
		{"soon", "", 0},
		{"99999999999999999999999", "", math.MaxInt32 * time.Second},
		{at(time.Minute), "", time.Minute},
		{at(-time.Minute), "", 0},
		{at(-time.Minute), at(-3 * time.Minute), 2 * time.Minute},
	} {
		if got := retryAfter(http.Header{"Retry-After": {c.value}, "Date": {c.date}}, now); got != c.want {
			t.Errorf("%q with Date %q gave %s, want %s", c.value, c.date, got, c.want)
		}
	}
}
