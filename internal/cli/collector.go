package cli

import (
	"os"
	"runtime/debug"
)

// tuneCollector lets the heap grow by a quarter of what is live plus 24 MiB, unless the user has tuned it. Go's default
// collects a small heap dozens of times a second under load, and doubles a large one. Keep the result alive: it is
// never touched, and so never resident, but counts as live.
func tuneCollector() []byte {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(25)
	return make([]byte, 96<<20)
}
