package cli

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// waitWords has a sentence for each reason. A part in square brackets is left out unless the wait has its values.
var waitWords = map[webhook.WaitReason]string{
	webhook.WaitQueued:    "It is being sent, or goes after the deliveries ahead of it[, under a rate limit of {rate} a second].",
	webhook.WaitScheduled: "It is scheduled, and waits for its time[, {until}].",
	webhook.WaitRetry:     "An attempt failed, and it waits for the next[, at {until}].",
	webhook.WaitPaused:    "It waits because the endpoint is paused[, and becomes a dead letter unless that is resumed by {expires}].",
	webhook.WaitDisabled:  "It waits because the endpoint is disabled[, and becomes a dead letter unless that is resumed by {expires}].",
	webhook.WaitDeleted:   "Its endpoint has been deleted, so it is about to be canceled.",
	webhook.WaitBreaker: "The circuit breaker holds it, since the endpoint keeps failing, until a probe succeeds" +
		"[; the next is at {until}].",
	webhook.WaitRetryAfter: "It is held[ until {until}], because the receiver asked for a rest with Retry-After.",
	webhook.WaitRateLimit:  "It waits its turn under a rate limit[ of {rate} a second][, which lets the next request go at {until}].",
	webhook.WaitBatch:      "It waits for other events to fill a batch[, until {until} at the latest].",
	webhook.WaitOrdering: "The endpoint gets events in order, so it waits[ behind event {head}][, the head of the ordering key {key},]" +
		" until that is delivered or is a dead letter.",
	webhook.WaitPoll: "It waits for the consumer to poll[, and becomes a dead letter unless a poll takes it by {expires}].",
	webhook.WaitAck:  "A poll has taken it, and the consumer has yet to acknowledge it[; it has until {until}].",
}

var endWords = map[webhook.EndReason]string{
	webhook.EndExhausted:       "It is a dead letter: every attempt of its schedule failed.",
	webhook.EndRejected:        "It is a dead letter: the receiver rejected it, with an answer that is not retried.",
	webhook.EndBlocked:         "It is a dead letter: its type was blocked after it was stored, and it cannot be sent while that lasts.",
	webhook.EndHeldTooLong:     "It is a dead letter: the circuit breaker held it for as long as its schedule lasts.",
	webhook.EndNotPolled:       "It is a dead letter: no poll took it for the whole of --pause-hold.",
	webhook.EndPauseExpired:    "It is a dead letter: the endpoint stayed paused or disabled for the whole of --pause-hold.",
	webhook.EndEndpointDeleted: "It was canceled, because the endpoint was deleted.",
	webhook.EndErased:          "It was canceled, because the event was erased.",

	webhook.EndCanceledByScript: "It was canceled by the endpoint's transformation, so nothing was sent.",
}

var skipWords = map[webhook.SkipReason]string{
	webhook.SkipBlocked:       "It was not sent, because its type is blocked.",
	webhook.SkipNotSubscribed: "It was not sent, because the endpoint was not subscribed to its type.",
	webhook.SkipOtherChannel:  "It was not sent, because it has none of the channels that the endpoint had.",
	webhook.SkipFiltered:      "It was not sent, because the endpoint's filter left it out.",
	webhook.SkipNotTargeted:   "It was not sent, because it was published for other endpoints.",
	webhook.SkipDisabled:      "It was not sent, because the endpoint was disabled at the time.",
	webhook.SkipCreatedLater:  "It was not sent, because the endpoint was created after it.",
}

var remedyWords = map[webhook.Remedy]string{
	webhook.RemedyMendReceiver:   "Fix the cause of the failure, if you have not yet",
	webhook.RemedyTest:           "Send a test; if it succeeds, the breaker probes at once",
	webhook.RemedyResume:         "Resume the endpoint",
	webhook.RemedyRetry:          "Send it now",
	webhook.RemedyRaiseRateLimit: "Wait, or raise the rate limit if the receiver can take more",
	webhook.RemedyClearHead:      "See what holds the event at the head",
	webhook.RemedyPoll:           "Check that the consumer is running and polling",
	webhook.RemedySubscribe:      "If the endpoint should get this type, subscribe it",
	webhook.RemedyChangeChannels: "If the endpoint should get it, give the endpoint one of the event's channels",
	webhook.RemedyChangeFilter:   "If the endpoint should get it, change the filter",
	webhook.RemedyReplayMissing:  "To send it, replay what the endpoint missed at that moment",
	webhook.RemedySendElsewhere:  "The endpoint is gone; to send the event, replay it to another with --which missing",
	webhook.RemedyPublishAgain:   "Its data has been erased; if it is still needed, publish it as a new event",
}

var matchWords = map[string]string{
	"id": "its id", "delivery_id": "a delivery's id", "idempotency_key": "its idempotency key", "tag": "a tag", "data": "text in its data",
}

// resultInWords says in a sentence what became of an event at an endpoint. A newer server's reason is shown by its name.
// The sentence may hold users' text.
func resultInWords(result client.Fate) string {
	reason := string(wire.OrZero(result.Reason))
	last := result.LastAttempt
	switch {
	case result.Wait != nil:
		return waitInWords(*result.Wait)
	case result.DeliveryID == nil:
		return cmp.Or(skipWords[webhook.SkipReason(reason)], "It was not sent ("+reason+").")
	case result.Status != "succeeded":
		return cmp.Or(endWords[webhook.EndReason(reason)], "Its status is "+withReason(string(result.Status), reason)+".")
	case last != nil && last.Failure == nil:
		return "It was delivered at " + formatTime(last.StartedAt) + "."
	}
	return "It was delivered, although its latest attempt failed."
}

func deliveryInWords(d client.DeliveryDetail) string {
	return resultInWords(client.Fate{
		DeliveryID: &d.ID, Status: client.FateStatus(d.Status), Reason: (*client.FateReason)(d.StatusReason), LastAttempt: d.LastAttempt,
		Wait: d.Wait,
	})
}

func waitInWords(wait client.Wait) string {
	words, known := waitWords[webhook.WaitReason(wait.Reason)]
	if !known {
		return "It waits (" + string(wait.Reason) + ")."
	}
	values := map[string]string{
		"until": formatTime(wire.OrZero(wait.Until)), "expires": formatTime(wire.OrZero(wait.ExpiresAt)), "head": wait.HeadEventID,
	}
	if wait.RateLimit > 0 {
		values["rate"] = formatRate(wait.RateLimit)
	}
	if wait.OrderingKey != "" {
		values["key"] = strconv.Quote(wait.OrderingKey)
	}
	return optionalPart.ReplaceAllStringFunc(words, func(part string) string {
		pieces := optionalPart.FindStringSubmatch(part)
		before, value, after := pieces[1], values[pieces[2]], pieces[3]
		if value == "" {
			return ""
		}
		return before + value + after
	})
}

var optionalPart = regexp.MustCompile(`\[([^{]*)\{(\w+)\}([^\]]*)\]`)

func formatRate(rate float64) string { return strconv.FormatFloat(rate, 'f', -1, 64) }
