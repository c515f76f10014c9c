package portal

import (
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// explanation says what became of an event at an endpoint, in the viewer's language.
type explanation struct {
	Sentence []phrase
	Steps    []string // what to do, in order
}

// phrase is a piece of a sentence: words, a time, or a name that may be a link.
type phrase struct {
	Words      string
	Time       time.Time
	Name, Link string
}

// sentence fills in a message with values that have markup of their own, wherever the language puts them. The values
// never pass through the message, so users' text cannot be taken for a part of it.
func (l *locale) sentence(id string, values map[string]phrase) (phrases []phrase) {
	const mark = "\x00"
	var pairs []any
	for name := range values {
		pairs = append(pairs, name, mark+name+mark)
	}
	for i, piece := range strings.Split(l.text(id, pairs...), mark) {
		if i%2 == 0 {
			phrases = append(phrases, phrase{Words: piece})
		} else {
			phrases = append(phrases, values[piece])
		}
	}
	return phrases
}

// explainResult takes the path from which links start.
func (l *locale) explainResult(base string, result webhook.EndpointResult) explanation {
	if result.Delivery != nil {
		return l.explainDelivery(base, result.Delivery)
	}
	return explanation{l.sentence("skipped."+string(result.Skipped), nil), l.steps(result.Remedies)}
}

func (l *locale) explainDelivery(base string, d *webhook.Delivery) explanation {
	if last := d.LastAttempt; last != nil && wentToDestination(last) {
		l = l.forDestinations
	}
	explained := explanation{Steps: l.steps(d.Remedies)}
	switch {
	case d.Wait != nil:
		explained.Sentence = l.waitSentence(base, *d.Wait)
	case d.Status != webhook.DeliverySucceeded:
		explained.Sentence = l.sentence("ended."+string(d.Reason), nil)
	case d.LastAttempt != nil && d.LastAttempt.Succeeded():
		explained.Sentence = l.sentence("why.delivered", map[string]phrase{"At": {Time: d.LastAttempt.StartedAt}})
	default:
		explained.Sentence = l.sentence("why.deliveredEarlier", nil)
	}
	return explained
}

// waitSentence uses the message "wait.REASON", or a variant of it that fits what is known.
func (l *locale) waitSentence(base string, wait webhook.Wait) []phrase {
	id := "wait." + string(wait.Reason)
	switch {
	case wait.Until.IsZero() && wait.ExpiresAt.IsZero() && l.has(id+".untimed"):
		id += ".untimed"
	case wait.RateLimit > 0 && l.has(id+".paced"):
		id += ".paced"
	case wait.OrderingKey == "" && l.has(id+".keyless"):
		id += ".keyless"
	}
	return l.sentence(id, map[string]phrase{
		"Until":     {Time: wait.Until},
		"ExpiresAt": {Time: wait.ExpiresAt},
		"Rate":      {Words: l.decimal(wait.RateLimit)},
		"Key":       {Name: wait.OrderingKey},
		"Head":      {Name: wait.HeadEventID, Link: base + "/deliveries/" + wait.Head.ID()},
	})
}

func (l *locale) steps(remedies []webhook.Remedy) (steps []string) {
	for _, remedy := range remedies {
		steps = append(steps, l.text("remedy."+string(remedy)))
	}
	return steps
}

// endpointHold says what keeps an active endpoint's whole backlog waiting, if anything does.
func (l *locale) endpointHold(health webhook.Health, now time.Time) []phrase {
	until := func(id string, at time.Time) []phrase { return l.sentence(id, map[string]phrase{"Until": {Time: at}}) }
	switch {
	case health.HeldUntil.After(now):
		return until("hold.retry_after", health.HeldUntil)
	case !health.BreakerOpen():
		return nil
	case !health.ProbeAt.After(now):
		return l.sentence("hold.circuit_breaker.untimed", nil)
	case health.HoldsFirstAttempts():
		return until("hold.circuit_breaker", health.ProbeAt)
	}
	return until("hold.retries", health.ProbeAt)
}
