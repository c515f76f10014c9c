package model

// checkOutcome checks how a stored event ended at an endpoint.
func (v *Verdict) checkOutcome(at pair) {
	e, p := at.event, at.endpoint
	if !v.isStored(e) {
		return
	}
	delivery := v.deliveries[at]
	storedBy := v.storedBy(e)
	mustNot := !p.subscribes(e) || storedBy.Before(p.Creation.Began) || p.Deletion.answeredBefore(e.Publish.Began)
	must := p.subscribes(e) && p.Creation.answeredBefore(e.Publish.Began) && !p.Deletion.beganBefore(storedBy)
	switch {
	case delivery == nil && must:
		v.fail(Outcome, e, "it has no delivery to %s", p.ID)
	case delivery == nil:
	case mustNot:
		v.fail(Wanted, e, "it has a delivery to %s", p.ID)
	default:
		v.Applied[Outcome]++
		if !v.isJustified(at, delivery) {
			v.fail(Outcome, e, "nothing accounts for its delivery to %s being %s %s", p.ID, delivery.Status, delivery.StatusReason)
		}
	}
}

// isJustified reports whether a delivery may have ended as it did. None may be a dead letter, since all were replayed.
func (v *Verdict) isJustified(at pair, delivery *Delivery) bool {
	switch delivery.Status + " " + delivery.StatusReason {
	case "succeeded ":
		return acceptedBefore(v.arrivals[at], never)
	case "canceled canceled_by_script":
		return at.endpoint.cancels(at.event)
	case "canceled endpoint_deleted":
		return at.endpoint.Deletion.wasMade()
	case "canceled erased":
		return v.mayBeErasedBefore(at.event, never)
	case "failed attempts_exhausted", "failed held_too_long":
		cannotBeReplayed := at.endpoint.Deletion.wasMade() || v.mayBeErasedBefore(at.event, never)
		return cannotBeReplayed && at.endpoint.mayGiveUp(delivery)
	}
	return false
}

// mayGiveUp reports whether a dead letter has spent its attempts, or has a schedule so short that an open breaker can
// outlast it: the first probe comes after 5 s.
func (p *Endpoint) mayGiveUp(dead *Delivery) bool {
	if dead.StatusReason == "held_too_long" {
		return p.MaxAttempts <= len(RetrySchedule)
	}
	return dead.StatusReason == "attempts_exhausted" && dead.AttemptCount >= p.MaxAttempts
}

func (v *Verdict) checkDeadLetters() {
	for _, dead := range v.history.DeadLetters {
		at, found := v.pairOf(dead)
		if !found || v.deliveries[at] == nil {
			v.fail(DeadLetter, at.event, "a dead letter has gone: %+v", dead)
			continue
		}
		v.Applied[DeadLetter]++
		if !at.endpoint.mayGiveUp(&dead) {
			v.fail(DeadLetter, at.event, "%s gave it up after %d attempts: %s", at.endpoint.ID, dead.AttemptCount, dead.StatusReason)
		}
	}
}
