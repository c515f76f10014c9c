package harness

import (
	"testing"
	"time"
)

// patience is generous, since it is only ever used up by a test that fails.
const patience = 90 * time.Second

// Eventually waits until done reports true, and otherwise fails the test, naming what it waited for.
func Eventually(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	if !poll(done) {
		tb.Fatalf("gave up waiting for %s", what)
	}
}

func poll(done func() bool) bool {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
