package cli

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// story is what `ulak why` prints of one event. Every line goes through say, which makes it safe for a terminal.
type story struct {
	remote    remote
	event     client.EventDetail
	endpoints map[string]client.Endpoint // its tenant's, by id
	text      strings.Builder
}

func (s *story) say(format string, args ...any) { s.text.WriteString(sentence(format, args...)) }

func (s *story) tellSetAside(e client.Event) {
	s.say("Event %s of type %s, for %s, was set aside and went nowhere.", webhook.Quote(e.ID), webhook.Quote(e.Type),
		webhook.Quote(e.TenantID))
	s.say("  Cause: %s", e.SetAside.Reason)
	s.say("  - Once that is fixed, the operator can offer it again:")
	s.say("      %s", s.pasteable("outbox set-aside retry", e.SetAside.RowID))
}

func (s *story) tellEvent() {
	e := s.event
	s.say("Event %s (%s) of %s, accepted at %s, matches by %s.",
		e.ID, e.Type, e.TenantID, formatTime(e.CreatedAt), cmp.Or(matchWords[string(e.Match)], string(e.Match)))
	hasDelivery := slices.ContainsFunc(e.Endpoints, func(result client.Fate) bool { return result.DeliveryID != nil })
	switch {
	case e.Blocked && !hasDelivery:
		s.say("  It went nowhere, because its type starts with the blocked prefix %s.", webhook.Quote(e.BlockedBy))
		return
	case e.Scheduled && !hasDelivery:
		s.say("  It is scheduled for %s, but will go nowhere: no endpoint matched it when it was published.", formatTime(e.DeliverAt))
	case e.Scheduled:
		s.say("  Its endpoints were chosen when it was published. A replay can send it to another only after %s.", formatTime(e.DeliverAt))
	case len(e.Endpoints) == 0:
		s.say("  It went nowhere: it has no delivery, and the tenant has no endpoints now.")
	case !hasDelivery:
		s.say("  It went nowhere: no endpoint has a delivery of it.")
	}
	if e.Erased {
		s.say("  Its data has been erased.")
	}
	for _, result := range e.Endpoints {
		s.tellResult(result)
	}
}

func (s *story) tellResult(result client.Fate) {
	s.say("  Endpoint %s", withReason(result.EndpointID, s.addressOf(result)))
	s.say("    %s", resultInWords(result))
	if result.FilterFailed {
		s.say("    The endpoint's filter ended in an error, so the event was not left out.")
	}
	if last := result.LastAttempt; last != nil && last.Failure != nil {
		s.say("    Attempt %d failed at %s: %s", result.AttemptCount, formatTime(last.StartedAt),
			cmp.Or(wire.OrZero(last.Error), answerTo(*last)))
	} else if endpoint := s.endpoints[result.EndpointID]; result.Wait != nil && endpoint.FailingSince != nil {
		s.say("    The endpoint has failed %s in a row, since %s.",
			webhook.Counted(int(endpoint.ConsecutiveFailures), "attempt", "attempts"), formatTime(*endpoint.FailingSince))
	}
	for _, remedy := range result.Remedies {
		words := cmp.Or(remedyWords[webhook.Remedy(remedy)], string(remedy))
		if command := s.commandFor(webhook.Remedy(remedy), result); command != "" {
			s.say("    - %s:", words)
			s.say("        %s", command)
		} else {
			s.say("    - %s.", words)
		}
	}
}

// addressOf returns where a delivery went, or else where the endpoint is now. A deleted endpoint's id may have a new owner.
func (s *story) addressOf(result client.Fate) string {
	switch last := result.LastAttempt; {
	case last != nil && result.Wait == nil:
		return last.URL
	case result.Status == "canceled" || slices.Contains(result.Remedies, client.RemedySendElsewhere):
		return ""
	}
	endpoint := s.endpoints[result.EndpointID]
	return cmp.Or(endpoint.URL, endpoint.Address)
}

// commandFor returns "" for a remedy that no command helps with.
func (s *story) commandFor(remedy webhook.Remedy, result client.Fate) string {
	endpoint, delivery, wait := result.EndpointID, wire.OrZero(result.DeliveryID), wire.OrZero(result.Wait)
	forTenant := func(verbs, id string, flags ...string) string {
		return s.pasteable(verbs, id, append(flags, "--tenant", s.event.TenantID)...)
	}
	switch remedy {
	case webhook.RemedyMendReceiver:
		if last := result.LastAttempt; last != nil && wire.OrZero(last.Failure) == client.FailureTransformation {
			return forTenant("endpoints show", endpoint) // which has the script
		}
		if result.AttemptCount == 0 {
			return forTenant("deliveries", "", "--endpoint", endpoint)
		}
		return forTenant("deliveries show", delivery)
	case webhook.RemedyTest:
		return forTenant("endpoints test", endpoint)
	case webhook.RemedyResume:
		return forTenant("endpoints resume", endpoint)
	case webhook.RemedyRetry:
		return forTenant("retry", delivery)
	case webhook.RemedyRaiseRateLimit:
		return forTenant("endpoints update", endpoint, "--rate-limit", formatRate(2*wait.RateLimit))
	case webhook.RemedyClearHead:
		return forTenant("why", cmp.Or(wait.HeadDeliveryID, wait.HeadEventID))
	case webhook.RemedySubscribe:
		types := append(slices.Clone(s.endpoints[endpoint].Events), s.event.Type)
		return forTenant("endpoints update", endpoint, "--events", strings.Join(types, ","))
	case webhook.RemedyChangeChannels, webhook.RemedyChangeFilter:
		return forTenant("endpoints show", endpoint)
	case webhook.RemedyReplayMissing:
		since := s.event.CreatedAt.UTC()
		until := since.Add(time.Microsecond)
		return forTenant("replay", endpoint,
			"--which", "missing", "--since", since.Format(time.RFC3339Nano), "--until", until.Format(time.RFC3339Nano))
	case webhook.RemedySendElsewhere:
		return forTenant("endpoints", "")
	}
	return ""
}

// pasteable writes a command for a POSIX shell, which reaches the server that this one did. It never holds the key.
func (s *story) pasteable(verbs, id string, flags ...string) string {
	given := s.remote.connection.command.Flags()
	for _, name := range []string{"server", "config"} {
		if given.Changed(name) {
			flags = append(flags, "--"+name, given.Lookup(name).Value.String())
		}
	}
	if _, used := s.remote.local.Origins["data"]; used && given.Changed("data") {
		flags = append(flags, "--data", s.remote.local.DataDir)
	}
	words := strings.Fields(verbs)
	switch {
	case id == "":
		words = append(words, flags...)
	case strings.HasPrefix(id, "-") || s.isSubcommand(words, id):
		words = slices.Concat(words, flags, []string{"--", id})
	default:
		words = slices.Concat(words, []string{id}, flags)
	}
	line := "ulak"
	for _, word := range words {
		line += " " + shellWord(word)
	}
	return line
}

func (s *story) isSubcommand(verbs []string, id string) bool {
	_, rest, err := s.remote.connection.command.Root().Find(append(slices.Clone(verbs), id))
	return err == nil && len(rest) == 0
}

var safeForShell = regexp.MustCompile(`^[\w@+:,./-]+$`)

func shellWord(word string) string {
	if safeForShell.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
