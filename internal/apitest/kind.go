package apitest

import (
	"context"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
)

// Locker is a made-up kind of destination. It connects to nothing, and answers each message with what it was given: its
// config, its credentials in capitals, since Ulak would hide them as they are, and the external id. The box "full" refuses.
type Locker struct{ endpoint destination.Endpoint }

// Describe implements destination.Kind.
func (Locker) Describe() destination.Description {
	return destination.Description{
		Name:  "locker",
		Title: "Parcel locker",
		Config: []destination.Field{
			{Name: "hosts", Label: "Hosts", Help: "Where the locker stands.", Example: "a.example:70", Required: true, Address: true},
			{Name: "box", Label: "Box"},
			{Name: "cooled", Label: "Cooled", Choices: []string{"true", "false"}},
		},
		Credentials: []destination.Field{
			{Name: "user", Label: "User", Plain: true},
			{Name: "pin", Label: "PIN"},
			{Name: "role", Label: "Role", Help: "In place of a user and a PIN.", Plain: true},
		},
		Translations: map[string]map[string]string{"tr": {
			"Box": "Kutu", "Where the locker stands.": "Dolabın durduğu yer.", "must be one word": "tek sözcük olmalı",
			"Give this to the caretaker.": "Bunu görevliye verin.",
		}},
	}
}

// Check implements destination.Kind.
func (Locker) Check(s destination.Settings) error {
	hasRole := s.Credentials["role"] != ""
	switch {
	case strings.Contains(s.Config["box"], " "):
		return &destination.FieldError{Field: "config.box", Problem: "must be one word"}
	case hasRole && len(s.Credentials) > 1:
		return &destination.FieldError{Field: "credentials.role", Problem: "takes the place of a user and a PIN"}
	case !hasRole && s.Credentials["pin"] == "":
		return &destination.FieldError{Field: "credentials.pin", Problem: "is needed without a role"}
	}
	return nil
}

// Permissions implements destination.Advisor.
func (Locker) Permissions(_ context.Context, e destination.Endpoint) []destination.Permission {
	return []destination.Permission{{Help: "Give this to the caretaker.", Text: "open <" + e.Config["box"] + "> for " + e.ExternalID}}
}

// Destination implements destination.Kind.
func (Locker) Destination(e destination.Endpoint) (destination.Destination, error) {
	return Locker{e}, nil
}

// Close implements destination.Kind.
func (Locker) Close() error { return nil }

// Send implements destination.Destination.
func (l Locker) Send(_ context.Context, messages []destination.Message) (results []destination.Result) {
	e := l.endpoint
	login := strings.ToUpper(e.Credentials["user"] + ":" + e.Credentials["pin"] + ":" + e.Credentials["role"])
	receipt := strings.Join([]string{e.Config["hosts"], e.Config["box"], login, e.ExternalID}, " ")
	result := destination.Result{Outcome: destination.Delivered, StatusCode: 200, Response: []byte(receipt)}
	if e.Config["box"] == "full" {
		result = destination.Result{Outcome: destination.Rejected, StatusCode: 400, Detail: "the box is full; empty it"}
	}
	for range messages {
		results = append(results, result)
	}
	return results
}
