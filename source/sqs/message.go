package sqs

import (
	"bytes"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/go-json-experiment/json"

	"github.com/ulak-webhooks/ulak/source"
)

// receipt is one delivery of a message.
type receipt struct {
	handle    *string
	claimedAt time.Time // when its visibility timeout last started
}

func receiptOf(message source.Message) *receipt {
	held, _ := message.Receipt.(*receipt)
	return held
}

// notification is what SNS wraps a message in, unless the subscription asks for raw delivery.
type notification struct {
	Type      string    `json:"Type"`
	TopicARN  string    `json:"TopicArn"`
	MessageID string    `json:"MessageId"`
	Timestamp time.Time `json:"Timestamp"`
	Message   string    `json:"Message"`
}

func messageOf(received types.Message) source.Message {
	id := aws.ToString(received.MessageId)
	message := source.Message{
		Body: []byte(aws.ToString(received.Body)), Identity: id, Place: "message " + id,
		Receipt: &receipt{handle: received.ReceiptHandle, claimedAt: time.Now()},
	}
	sent, err := strconv.ParseInt(received.Attributes[string(types.MessageSystemAttributeNameSentTimestamp)], 10, 64)
	if err == nil {
		message.PublishedAt = time.UnixMilli(sent)
	}
	var wrapper notification
	if !bytes.Contains(message.Body, []byte(`"TopicArn"`)) || json.Unmarshal(message.Body, &wrapper) != nil {
		return message
	}
	if wrapper.Type == "Notification" && wrapper.TopicARN != "" && wrapper.MessageID != "" {
		// SNS may put one notification in the queue twice.
		message.Body, message.Identity, message.PublishedAt = []byte(wrapper.Message), wrapper.MessageID, wrapper.Timestamp
	}
	return message
}
