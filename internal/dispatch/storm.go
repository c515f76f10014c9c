package dispatch

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
)

const (
	mostStormWork = 64

	// An attempt that takes longer than this is waiting for its endpoint, and is no longer work for this node.
	stormWorkTime = 25 * time.Millisecond
)

// storm bounds the work that a node does at once for endpoints that are not known to succeed. Thousands that fail
// quickly would otherwise fill the processor's queue and the committer's, ahead of every healthy endpoint.
type storm struct {
	starting   int
	unrecorded map[*store.Result]struct{}
}

func (s *storm) hasRoom() bool { return s.starting+len(s.unrecorded) < mostStormWork }

// mayStorm leaves out a manual attempt, and those that an untried endpoint is owed at once.
func mayStorm(l *lane, job store.Job) bool {
	return job.ManualKey == 0 && (l.health.ConsecutiveFailures > 0 || l.standing == untried && l.sending >= max(l.concurrency.setting, 1))
}

func (s *scheduler) enterStorm(f *flight) {
	s.capacity.storm.starting++
	f.stormTimer = time.AfterFunc(stormWorkTime, func() {
		s.mu.Lock()
		defer s.unlock()
		s.capacity.storm.starting--
		s.unshared = true
	})
}

// landInStorm counts the flight's result, if it has one, until that is on disk.
func (s *scheduler) landInStorm(f *flight, result *store.Result) {
	if f.stormTimer.Stop() {
		s.capacity.storm.starting--
	}
	if result != nil {
		s.capacity.storm.unrecorded[result] = struct{}{}
	}
}

func (s *scheduler) leaveStorm(result *store.Result) {
	if _, counted := s.capacity.storm.unrecorded[result]; counted {
		delete(s.capacity.storm.unrecorded, result)
		s.unshared = true
	}
}
