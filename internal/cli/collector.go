package cli

import (
	"os"
	"runtime/debug"
)

// tuneCollector lets the heap grow by half of what is live plus 20 MiB, unless GOGC is set. Go's default collects a
// small heap dozens of times a second under load, and doubles a large one. Keep the result alive: it is never touched,
// and so never resident, but counts as live.
func tuneCollector() []byte {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(50)
	return make([]byte, 40<<20)
}
