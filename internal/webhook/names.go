package webhook

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxIDLength = 128

// CheckTenantID refuses what cannot be a tenant's id.
func CheckTenantID(id string) error {
	if len(id) > maxIDLength || !madeOf(id, "._:@|+-") {
		return Invalid("invalid_tenant_id", "tenantId",
			"tenant id %s must be 1 to %d of A-Z, a-z, 0-9 and . _ : @ | + -", Quote(id), maxIDLength)
	}
	return nil
}

// CheckID refuses what cannot be a caller's own id for an event or an endpoint.
func CheckID(field, id string) error {
	if len(id) > maxIDLength || !madeOf(id, "_-") {
		return Invalid("invalid_id", field, "%s %s must be 1 to %d of A-Z, a-z, 0-9, _ and -", field, Quote(id), maxIDLength)
	}
	return nil
}

// CheckEventType refuses what cannot be an event type.
func CheckEventType(field, eventType string, maxLength int) error {
	if len(eventType) > maxLength {
		return Invalid("limit_exceeded", field, "an event type can have at most %d characters (max-event-type-length); this one has %d",
			maxLength, len(eventType))
	}
	if strings.ContainsFunc(eventType, unicode.IsSpace) {
		return Invalid("invalid_event_type", field,
			"%s must be an event type without a space, such as order.created, not %s", field, Quote(eventType))
	}
	if !madeOf(eventType, "._:/-") {
		return Invalid("invalid_event_type", field,
			"%s must be an event type made of A-Z, a-z, 0-9 and . _ : / - such as order.created, not %s", field, Quote(eventType))
	}
	return nil
}

// CheckLabel refuses one line of free text, such as a tag, if it is too long or holds control characters.
func CheckLabel(field, text string, maxLength int) error {
	if err := CheckText(field, text, maxLength); err != nil {
		return err
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return Invalid("invalid_text", field, "%s %s holds a line break or another control character; remove it", field, Quote(text))
	}
	return nil
}

// CheckText refuses free text that is too long or that a database cannot hold.
func CheckText(field, text string, maxLength int) error {
	if length := utf8.RuneCountInString(text); length > maxLength {
		return Invalid("limit_exceeded", field, "%s can have at most %d characters; this has %d", field, maxLength, length)
	}
	if !IsText(text) {
		return Invalid("invalid_text", field, "%s must be UTF-8 text without NUL characters", field)
	}
	return nil
}

// IsText reports whether every database can hold text as text.
func IsText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

func madeOf(text, punctuation string) bool {
	for i := range len(text) {
		c := text[i]
		alphanumeric := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9'
		if !alphanumeric && strings.IndexByte(punctuation, c) < 0 {
			return false
		}
	}
	return text != ""
}
