package webhook

import (
	"slices"
	"strings"
)

// Subscription lists the event types that an endpoint wants: exact types, families such as "order.*", or "*".
type Subscription []string

// Matches reports whether eventType is wanted. A family matches at any depth.
func (s Subscription) Matches(eventType string) bool {
	for _, pattern := range s {
		prefix, isFamily := strings.CutSuffix(pattern, "*")
		if pattern == eventType || isFamily && strings.HasPrefix(eventType, prefix) {
			return true
		}
	}
	return false
}

// ParseSubscription trims and checks patterns, and drops repeats.
func ParseSubscription(patterns []string, blocked Blocklist, limits Limits) (Subscription, error) {
	const mostPatterns = 1000
	if len(patterns) == 0 {
		return nil, Invalid("invalid_events", "events", `events cannot be empty; name event types, or use ["*"] for all of them`)
	}
	if len(patterns) > mostPatterns {
		return nil, Invalid("limit_exceeded", "events", `events can have at most %d entries; use families such as "order.*"`, mostPatterns)
	}
	var subscription Subscription
	for _, pattern := range patterns {
		pattern = strings.TrimSpace(pattern)
		if err := CheckPattern("events", pattern, limits); err != nil {
			return nil, err
		}
		if err := blocked.Refuse("events", pattern); err != nil {
			return nil, err
		}
		if !slices.Contains(subscription, pattern) {
			subscription = append(subscription, pattern)
		}
	}
	return subscription, nil
}

// CheckPattern refuses what is neither an event type, a family nor "*".
func CheckPattern(field, pattern string, limits Limits) error {
	if pattern == "*" {
		return nil
	}
	name := pattern
	if strings.HasSuffix(pattern, ".*") || strings.HasSuffix(pattern, "/*") {
		name = pattern[:len(pattern)-2]
	}
	if strings.Contains(name, "*") {
		return Invalid("invalid_events", field, `%s is not a pattern; * stands alone or after a final dot or slash, as in "order.*"`,
			Quote(pattern))
	}
	return CheckEventType(field, name, limits.EventTypeLength)
}

// Blocklist holds the prefixes of event types that never leave Ulak.
type Blocklist []string

// Blocks returns the prefix that blocks eventType in any letter case, or "" if none does.
func (b Blocklist) Blocks(eventType string) string {
	for _, prefix := range b {
		if len(eventType) >= len(prefix) && strings.EqualFold(eventType[:len(prefix)], prefix) {
			return prefix
		}
	}
	return ""
}

// Refuse returns an error naming the prefix if eventType is blocked.
func (b Blocklist) Refuse(field, eventType string) error {
	if prefix := b.Blocks(eventType); prefix != "" {
		return Invalid("blocked_event_type", field, "%s starts with the blocked prefix %q, and such events never leave Ulak; remove it",
			Quote(eventType), prefix)
	}
	return nil
}
