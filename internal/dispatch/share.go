package dispatch

import "time"

// startWhatCanGo starts the lane's attempts until it has to wait: for capacity, in a rotation, or until a time.
func (s *scheduler) startWhatCanGo(l *lane, now time.Time) (waitsForCapacity bool, until time.Time) {
	for {
		chosen, ok, until := l.choose(now)
		var wanted *rotation
		if ok {
			d := s.capacity.demandOf(l, chosen.job())
			if wanted = s.waiting.of(d); wanted.first() == nil && s.capacity.admits(d) && s.capacity.admitsTenant(l.tenant, d) {
				s.start(l, chosen, d, now)
				continue
			}
		}
		s.queue(l, wanted)
		l.noteWait(until)
		return ok, until
	}
}

// queue moves the lane to a rotation, or out of all if that is nil.
func (s *scheduler) queue(l *lane, wanted *rotation) {
	current := l.place.rotation
	if current == wanted {
		return
	}
	if current != nil {
		current.leave(l)
		s.waitingLanes--
	}
	if wanted != nil {
		wanted.join(l)
		s.waitingLanes++
	}
	// Those ahead may be waiting for something that this lane, or the one behind it, does not need.
	s.unshared = true
}

// unlock ends a change to the scheduler, leaving no capacity free that a waiting lane could use.
func (s *scheduler) unlock() {
	if s.unshared {
		s.shareOut(time.Now())
	}
	s.mu.Unlock()
}

// shareOut gives free capacity to the lanes that wait for it.
func (s *scheduler) shareOut(now time.Time) {
	for refused := 0; refused < len(s.waiting) && s.waitingLanes > 0 && !s.halted; {
		s.nextKind = (s.nextKind + 1) % len(s.waiting)
		if refused++; s.serve(&s.waiting[s.nextKind], now) {
			refused = 0
		}
	}
	s.unshared = false
}

// serve moves one lane on from the rotation, if it can: by starting its attempt, or because its demand has changed.
func (s *scheduler) serve(r *rotation, now time.Time) bool {
	for range r.turns.Len() {
		l := r.first()
		if chosen, ok, _ := l.choose(now); ok {
			if d := s.capacity.demandOf(l, chosen.job()); s.waiting.of(d) == r {
				if !s.capacity.admits(d) {
					return false
				}
				if r.pass(); !s.capacity.admitsTenant(l.tenant, d) {
					continue
				}
				s.start(l, chosen, d, now)
			}
		}
		s.queue(l, nil)
		s.review(l, now)
		return true
	}
	return false
}
