package model

import (
	"slices"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// checkSignatures checks the request that carried an event.
func (v *Verdict) checkSignatures(a arrival) {
	v.Applied[Signature]++
	p := a.Endpoint
	if a.signedAt.After(a.At) || a.signedAt.Before(a.event.Publish.Began.Truncate(time.Second)) {
		v.fail(Signature, a.event, "%s got it with the timestamp %v", p.ID, a.signedAt)
	}
	signed := map[int]bool{}
	for signature := range strings.SplitSeq(a.Header.Get("webhook-signature"), " ") {
		i := slices.IndexFunc(p.Secrets, func(secret Secret) bool { return verifies(a.Request, signature, secret.Text) })
		if i < 0 {
			v.fail(Signature, a.event, "%s got it with a signature of none of its secrets: %q", p.ID, signature)
			continue
		}
		signed[i] = true
		if !p.Secrets[i].beganBefore(a.At) || v.startedAfter(a, p.endedBy(i)) {
			v.fail(Signature, a.event, "%s got it signed with secret %d, which was not valid then", p.ID, i)
		}
	}
	for i, secret := range p.Secrets {
		if !a.At.Before(p.signsUntil(i)) || !v.startedAfter(a, secret.Answered) {
			continue
		}
		if i > 0 {
			v.Applied[Rotation]++
		}
		if !signed[i] {
			v.fail(Rotation, a.event, "%s got it without a signature of secret %d", p.ID, i)
		}
	}
}

func verifies(r *Request, signature, secret string) bool {
	header := r.Header.Clone()
	header.Set("webhook-signature", signature)
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.VerifyIgnoringTimestamp(r.Body, header) == nil
}

// signsUntil returns the soonest that a secret can have stopped signing.
func (p *Endpoint) signsUntil(i int) time.Time {
	return p.endOf(i, func(c Call) time.Time { return c.Began })
}

// endedBy returns the latest that it can have.
func (p *Endpoint) endedBy(i int) time.Time {
	return p.endOf(i, func(c Call) time.Time {
		if !c.wasAnswered() {
			return never
		}
		return c.Answered
	})
}

// endOf returns when a secret stops signing, if each rotation takes effect at the given moment of its call.
func (p *Endpoint) endOf(i int, moment func(Call) time.Time) time.Time {
	end := never
	if i+1 < len(p.Secrets) {
		end = moment(p.Secrets[i+1].Call).Add(p.Secrets[i+1].Overlap)
	}
	if i+2 < len(p.Secrets) {
		end = earliest(end, moment(p.Secrets[i+2].Call))
	}
	return end
}
