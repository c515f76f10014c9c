package webhook

import "time"

// WaitReason says what a pending delivery is waiting for. A new one needs a line in Circumstances.waitFor, and its words
// in the portal's locales and in the command line, whose tests go through WaitReasons.
type WaitReason string

// The reasons to wait.
const (
	WaitQueued     WaitReason = "queued" // nothing holds it: it is being sent, or is behind others
	WaitScheduled  WaitReason = "scheduled"
	WaitRetry      WaitReason = "retry_wait"
	WaitPaused     WaitReason = "endpoint_paused"
	WaitDisabled   WaitReason = "endpoint_disabled"
	WaitDeleted    WaitReason = "endpoint_deleted" // it is about to be canceled
	WaitBreaker    WaitReason = "circuit_breaker"
	WaitRetryAfter WaitReason = "retry_after"
	WaitRateLimit  WaitReason = "rate_limit"
	WaitBatch      WaitReason = "batch" // for others to go with
	WaitOrdering   WaitReason = "ordering"
	WaitPoll       WaitReason = "poll"
	WaitAck        WaitReason = "acknowledgement"
)

// WaitReasons lists every reason to wait.
var WaitReasons = []WaitReason{
	WaitQueued, WaitRetry, WaitPaused, WaitDisabled, WaitDeleted, WaitBreaker, WaitRetryAfter, WaitRateLimit, WaitOrdering, WaitPoll, WaitAck,
	WaitBatch,
	WaitScheduled,
}

// EndReasons lists every reason for which a delivery ends without success.
var EndReasons = []EndReason{
	EndExhausted, EndRejected, EndBlocked, EndHeldTooLong, EndNotPolled, EndPauseExpired, EndEndpointDeleted, EndErased,
	EndCanceledByScript,
}

// SkipReasons lists every reason for no delivery.
var SkipReasons = []SkipReason{
	SkipBlocked, SkipNotSubscribed, SkipOtherChannel, SkipFiltered, SkipNotTargeted, SkipDisabled, SkipCreatedLater,
}

// Wait is what holds a pending delivery. Of several things, it names the one that lasts longest.
type Wait struct {
	Reason    WaitReason
	Until     time.Time // when that ends by itself; zero if it has no such time
	ExpiresAt time.Time // when it becomes a dead letter, unless someone resumes or polls its endpoint
	RateLimit float64   // the requests a second that apply to a delivery which is due

	// With WaitOrdering: the line, and who has its turn. The key is empty in the line of events that have none.
	OrderingKey string
	HeadEventID string
	Head        DeliveryRef
}

// Remedy is a step that gets an event to an endpoint, or gets it there sooner.
type Remedy string

// The remedies.
const (
	RemedyMendReceiver   Remedy = "mend_receiver"
	RemedyTest           Remedy = "test_endpoint" // a success makes the breaker probe at once
	RemedyResume         Remedy = "resume_endpoint"
	RemedyRetry          Remedy = "retry_delivery"
	RemedyRaiseRateLimit Remedy = "raise_rate_limit"
	RemedyClearHead      Remedy = "clear_head"
	RemedyPoll           Remedy = "poll"
	RemedySubscribe      Remedy = "subscribe"
	RemedyChangeChannels Remedy = "change_channels"
	RemedyChangeFilter   Remedy = "change_filter"
	RemedyReplayMissing  Remedy = "replay_missing"
	RemedySendElsewhere  Remedy = "send_elsewhere" // the endpoint has been deleted
	RemedyPublishAgain   Remedy = "publish_again"  // the data has been erased
)

// Remedies lists every remedy.
var Remedies = []Remedy{
	RemedyMendReceiver, RemedyTest, RemedyResume, RemedyRetry, RemedyRaiseRateLimit, RemedyClearHead, RemedyPoll, RemedySubscribe,
	RemedyChangeChannels, RemedyChangeFilter, RemedyReplayMissing, RemedySendElsewhere, RemedyPublishAgain,
}

// Circumstances are the facts around a delivery. All of them are stored, so every node explains it alike.
type Circumstances struct {
	// Of its endpoint.
	Kind      EndpointKind
	Status    EndpointStatus
	Deleted   bool
	StoppedAt time.Time // when its pause hold began
	Health    Health
	RateLimit float64 // its own, or else its tenant's throttle
	PauseHold time.Duration
	Batch     Batching

	// Of a pending delivery.
	DueAt          time.Time
	Scheduled      bool // its event has yet to fall due
	Untried        bool
	AwaitsTurn     bool // it has no DueAt then
	OrderingKey    string
	HeadEventID    string
	HeadPosition   Position
	HandedOutUntil time.Time
}

// Explain sets the delivery's NextAttemptAt, Wait and Remedies.
func (d *Delivery) Explain(c Circumstances, now time.Time) {
	if d.Status != DeliveryPending {
		d.Remedies = c.remediesAfterEnd(d)
		return
	}
	if c.Status == EndpointActive && !c.AwaitsTurn {
		d.NextAttemptAt = latest(c.DueAt, c.Health.NotBefore(c.Untried))
	}
	wait, remedies := c.waitFor(d, now)
	d.Wait = &wait
	d.Remedies = remedies
}

// waitFor goes from what only a person can end to what ends soonest.
func (c Circumstances) waitFor(d *Delivery, now time.Time) (Wait, []Remedy) {
	health := c.Health
	isPull := c.Kind == PullEndpoint
	breakerHolds := health.BreakerOpen() && (!c.Untried || health.HoldsFirstAttempts())
	switch {
	case c.Deleted:
		return Wait{Reason: WaitDeleted}, []Remedy{RemedySendElsewhere}
	case c.Scheduled && c.Status != EndpointActive:
		return Wait{Reason: WaitScheduled, Until: c.DueAt}, c.mendIfFailing(RemedyResume)
	case c.Scheduled:
		return Wait{Reason: WaitScheduled, Until: c.DueAt}, nil
	case c.HandedOutUntil.After(now):
		return Wait{Reason: WaitAck, Until: c.HandedOutUntil}, nil
	case c.Status == EndpointPaused:
		return Wait{Reason: WaitPaused, ExpiresAt: c.expiry(c.StoppedAt)}, c.mendIfFailing(RemedyResume)
	case c.Status == EndpointDisabled:
		return Wait{Reason: WaitDisabled, ExpiresAt: c.expiry(c.StoppedAt)}, c.mendIfFailing(RemedyResume)
	case c.AwaitsTurn:
		head := DeliveryRef{Position: c.HeadPosition, Endpoint: d.Ref.Endpoint}
		return Wait{Reason: WaitOrdering, OrderingKey: c.OrderingKey, HeadEventID: c.HeadEventID, Head: head}, []Remedy{RemedyClearHead}
	case !c.Untried && c.DueAt.After(latest(now, health.NotBefore(false))):
		return Wait{Reason: WaitRetry, Until: c.DueAt}, []Remedy{RemedyMendReceiver, RemedyRetry}
	case isPull:
		return Wait{Reason: WaitPoll, ExpiresAt: c.expiry(latest(c.DueAt, health.ResetAt))}, []Remedy{RemedyPoll}
	case health.HeldUntil.After(now) && health.NotBefore(c.Untried).Equal(health.HeldUntil):
		return Wait{Reason: WaitRetryAfter, Until: health.HeldUntil}, []Remedy{RemedyRetry}
	case breakerHolds:
		return Wait{Reason: WaitBreaker, Until: ifAhead(health.ProbeAt, now)}, []Remedy{RemedyMendReceiver, RemedyTest}
	case c.Untried && c.Batch.On() && !health.BreakerOpen() && c.Batch.WaitEnd(d.AcceptedAt).After(latest(now, health.PacedTo)):
		return Wait{Reason: WaitBatch, Until: c.Batch.WaitEnd(d.AcceptedAt)}, nil
	case c.RateLimit > 0 && health.PacedTo.After(now):
		return Wait{Reason: WaitRateLimit, Until: health.PacedTo, RateLimit: c.RateLimit}, []Remedy{RemedyRaiseRateLimit}
	}
	// The pace is stored with each answer, so it shows late where answers take longer than the gap between requests.
	return Wait{Reason: WaitQueued, RateLimit: c.RateLimit}, c.mendIfFailing()
}

func (c Circumstances) expiry(waitsSince time.Time) time.Time {
	if waitsSince.IsZero() || c.PauseHold == 0 {
		return time.Time{}
	}
	return waitsSince.Add(c.PauseHold)
}

func (c Circumstances) mendIfFailing(then ...Remedy) []Remedy {
	if c.Health.ConsecutiveFailures > 0 {
		return append([]Remedy{RemedyMendReceiver}, then...)
	}
	return then
}

func (c Circumstances) remediesAfterEnd(d *Delivery) (remedies []Remedy) {
	switch {
	case d.Status == DeliverySucceeded || d.Reason == EndBlocked:
		return nil
	case d.Erased:
		return []Remedy{RemedyPublishAgain}
	case c.Deleted:
		return []Remedy{RemedySendElsewhere}
	case d.Status == DeliveryCanceled:
		return nil
	case d.Reason == EndNotPolled:
		remedies = append(remedies, RemedyPoll)
	case d.Reason != EndPauseExpired || c.Health.ConsecutiveFailures > 0:
		remedies = append(remedies, RemedyMendReceiver)
	}
	if c.Status != EndpointActive {
		remedies = append(remedies, RemedyResume)
	}
	return append(remedies, RemedyRetry)
}

// RemediesForSkip returns what would bring an event to an endpoint that got no delivery of it, as the endpoint is today.
func (e *Endpoint) RemediesForSkip(event *Event, skipped SkipReason) (remedies []Remedy) {
	today := e.Skips(event)
	if event.Erased || event.IsScheduled() || today == SkipBlocked || today == SkipNotTargeted {
		return nil
	}
	if !e.Events.Matches(event.Type) {
		remedies = append(remedies, RemedySubscribe)
	}
	if len(e.Channels) > 0 && !e.sharesChannel(event) {
		remedies = append(remedies, RemedyChangeChannels)
	}
	if skipped == SkipFiltered && e.Filter != "" {
		remedies = append(remedies, RemedyChangeFilter)
	}
	if e.Status != EndpointActive {
		remedies = append(remedies, RemedyResume)
	}
	return append(remedies, RemedyReplayMissing)
}

func ifAhead(moment, now time.Time) time.Time {
	if moment.After(now) {
		return moment
	}
	return time.Time{}
}
