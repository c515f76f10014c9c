package sqs

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

// FuzzQueueInput reads the text as a message, as a message inside a notification, and as a queue's URL.
func FuzzQueueInput(f *testing.F) {
	f.Add(`{"tenantId":"acme","type":"a","data":{"Type":"Notification","TopicArn":"t","MessageId":"m"}}`)
	f.Add(`{"Type":"Notification","TopicArn":"t","MessageId":"m","Timestamp":"2026-01-31T12:00:00.000Z","Message":"{}"}`)
	f.Add("HTTPS://SQS.eu-west-1.amazonaws.com:443/123456789012/events/")
	f.Fuzz(func(t *testing.T, text string) {
		got := messageOf(types.Message{MessageId: new("outer"), Body: &text})
		var members map[string]json.RawMessage
		_ = json.Unmarshal([]byte(text), &members) // other text has no members
		mayBeWrapped := members["Type"] != nil && members["TopicArn"] != nil && members["MessageId"] != nil
		if !mayBeWrapped && (string(got.Body) != text || got.Identity != "outer") {
			t.Errorf("a plain message became %q, known as %q", got.Body, got.Identity)
		}

		wrapped, _ := json.Marshal(map[string]string{"Type": "Notification", "TopicArn": "t", "MessageId": "inner", "Message": text})
		got = messageOf(types.Message{MessageId: new("outer"), Body: new(string(wrapped))})
		if utf8.ValidString(text) && string(got.Body) != text || got.Identity != "inner" {
			t.Errorf("%s became %q, known as %q", wrapped, got.Body, got.Identity)
		}

		if q, err := parseQueueURL(text); err == nil && (!strings.HasPrefix(q.url, q.origin+"/") || strings.Contains(q.url, "@")) {
			t.Errorf("the queue is %+v", q)
		}
	})
}
