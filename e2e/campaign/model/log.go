package model

import "slices"

// checkLog compares a delivery's attempts with what its receiver saw.
func (v *Verdict) checkLog(at pair) {
	e, p := at.event, at.endpoint
	delivery, arrivals := v.deliveries[at], v.arrivals[at]
	if delivery == nil {
		if v.isStored(e) && len(arrivals) > 0 {
			v.fail(Logged, e, "%s got it, and the log has no delivery", p.ID)
		}
		return
	}
	v.Applied[Logged]++
	unclaimed := slices.Clone(arrivals)
	succeeded := false
	for _, attempt := range delivery.Attempts {
		if attempt.StatusCode == 0 {
			continue // the request may or may not have arrived
		}
		succeeded = succeeded || attempt.StatusCode/100 == 2
		// A late acknowledgement counts for the latest hand-out, which the consumer may never have got.
		i := slices.IndexFunc(unclaimed, func(a arrival) bool {
			return a.Status == attempt.StatusCode && (p.Pull || !a.At.Before(attempt.StartedAt))
		})
		if i < 0 {
			v.fail(Logged, e, "the log has an answer %d that %s never gave", attempt.StatusCode, p.ID)
			continue
		}
		unclaimed = slices.Delete(unclaimed, i, i+1)
	}
	switch {
	case delivery.AttemptCount != len(delivery.Attempts):
		v.fail(Logged, e, "the log counts %d attempts at %s, and lists %d", delivery.AttemptCount, p.ID, len(delivery.Attempts))
	case delivery.Status == "succeeded" && !succeeded:
		v.fail(Logged, e, "it succeeded at %s without an attempt that did", p.ID)
	case len(delivery.Attempts) < v.mustBeLogged(at):
		v.fail(Logged, e, "the log has %d attempts at %s, which saw more while the node was well", len(delivery.Attempts), p.ID)
	}
}

// mustBeLogged counts the requests that nothing kept from being recorded. In a cluster a lease can end unseen, and a
// batch that is split spends no attempt.
func (v *Verdict) mustBeLogged(at pair) (count int) {
	if len(v.history.Nodes) > 1 || at.endpoint.BatchWait > 0 || at.endpoint.Pull || at.endpoint.Deletion.wasMade() {
		return 0
	}
	for _, a := range v.arrivals[at] {
		recordedBy := v.heardBy(a.At.Add(AttemptTimeout), probesToRunScript)
		disturbs := func(f Fault) bool { return f.LosesResults && f.From.Before(recordedBy) && f.To.After(a.signedAt) }
		if !slices.ContainsFunc(v.history.Faults, disturbs) {
			count++
		}
	}
	return count
}
