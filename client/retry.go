package client

import (
	"crypto/tls"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	firstWait   = 250 * time.Millisecond
	longestWait = 30 * time.Second
)

// waitAfter says whether a try that ended so is worth another, and when.
func waitAfter(err error, retries int) (wait time.Duration, worthIt bool) {
	// The jitter keeps clients that failed together from coming back together.
	backOff := firstWait << min(retries, 6)
	backOff += rand.N(backOff / 2)
	if refusal, refused := errors.AsType[*Error](err); refused {
		switch refusal.Status {
		case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
			return max(backOff, refusal.RetryAfter+rand.N(firstWait)), refusal.RetryAfter <= longestWait
		}
	}
	_, unanswered := errors.AsType[*ConnectionError](err)
	_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return backOff, unanswered && !distrusted
}

// retryAfter reads seconds, as Ulak writes, or a date, as a proxy may.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(text); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
