package egress

import (
	"errors"
	"io"
	"math"
	"net/http"
	"strconv"
	"sync"
	"time"
)

type readBuffer [8 << 10]byte

var readBuffers = sync.Pool{New: func() any { return new(readBuffer) }}

// readExcerpt returns the start of a body. It reads on past that, because only a body that is read to its end leaves
// its connection fit for reuse.
func readExcerpt(body io.Reader, readBytes, keptBytes int) []byte {
	buffer, _ := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	var kept []byte
	for left := readBytes; left > 0; {
		n, err := body.Read(buffer[:min(left, len(buffer))])
		kept = append(kept, buffer[:min(n, keptBytes-len(kept))]...)
		left -= n
		if err != nil {
			break
		}
	}
	return kept
}

// retryAfter returns the wait that a response asks for, or zero.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	if value == "" {
		return 0
	}
	if seconds, err := strconv.ParseUint(value, 10, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(min(seconds, math.MaxInt32)) * time.Second
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The date is by the receiver's clock, which may be wrong.
	if theirNow, err := http.ParseTime(header.Get("Date")); err == nil {
		now = theirNow
	}
	return max(until.Sub(now), 0)
}
