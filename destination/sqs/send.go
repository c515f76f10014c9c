package sqs

import (
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/aws"
	"github.com/ulak-webhooks/ulak/internal/broker/lazy"
)

const (
	// mostBytes counts bodies, and the names, types and values of attributes.
	mostBytes     = 1 << 20
	attributeName = "headers"
	attributeType = "String"
	// groupWithoutKey holds all events that have no ordering key, since an ordered endpoint keeps those in one line.
	groupWithoutKey = "no-key"
)

type entry = types.SendMessageBatchRequestEntry

func (q queue) NewAPI(client sdk.HTTPClient, credentials sdk.CredentialsProvider) *sqs.Client {
	return sqs.New(sqs.Options{
		Region:       q.place.Region,
		BaseEndpoint: &q.place.Origin,
		HTTPClient:   client,
		Credentials:  credentials,
		Retryer:      sdk.NopRetryer{},
		// The SDK's check fails the whole batch for one entry, and panics at an answer without an id.
		DisableMessageChecksumValidation: true,
	})
}

func (q queue) Send(ctx context.Context, api *sqs.Client, caller aws.Caller, messages []destination.Message) []destination.Result {
	call := func(ctx context.Context, entries []entry) ([]destination.Result, error) {
		for i := range entries {
			entries[i].Id = new(strconv.Itoa(i))
		}
		answer, err := api.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: new(q.place.Origin + q.place.Path), Entries: entries})
		if err != nil {
			return nil, err
		}
		results := make([]destination.Result, len(entries))
		for i, sent := range entries {
			results[i] = resultOf(sent, answer, caller)
		}
		return results, nil
	}
	return aws.Batcher[entry]{Caller: caller, MostBytes: mostBytes, Prepare: q.prepare, Call: call}.Send(ctx, messages)
}

func resultOf(sent entry, answer *sqs.SendMessageBatchOutput, caller aws.Caller) destination.Result {
	for _, failed := range answer.Failed {
		if sdk.ToString(failed.Id) == *sent.Id {
			return caller.EntryFailed(sdk.ToString(failed.Code), sdk.ToString(failed.Message))
		}
	}
	isSent := func(taken types.SendMessageBatchResultEntry) bool { return sdk.ToString(taken.Id) == *sent.Id }
	at := slices.IndexFunc(answer.Successful, isSent)
	if at < 0 {
		return aws.Unconfirmed()
	}
	taken := answer.Successful[at]
	if taken.MD5OfMessageBody != nil && *taken.MD5OfMessageBody != fmt.Sprintf("%x", md5.Sum([]byte(*sent.MessageBody))) {
		return destination.Result{Outcome: destination.Retry, Detail: "SQS confirmed a body with another checksum, so it was changed on its way"}
	}
	return aws.Delivered(sdk.ToString(taken.MessageId))
}

func (q queue) prepare(message destination.Message) (entry, int, error) {
	body := string(message.Body)
	if err := checkBody(body); err != nil {
		return entry{}, 0, err
	}
	headers := headersJSON(message.Header)
	prepared := entry{
		MessageBody:       &body,
		MessageAttributes: map[string]types.MessageAttributeValue{attributeName: {DataType: new(attributeType), StringValue: &headers}},
	}
	if strings.HasSuffix(q.name, ".fifo") {
		prepared.MessageGroupId = new(groupOf(message.OrderingKey))
		prepared.MessageDeduplicationId = new(fifoID(message.DeliveryID))
	}
	return prepared, len(body) + len(attributeName) + len(attributeType) + len(headers), nil
}

// checkBody refuses what SQS would. Escaping a character instead would break the signature.
func checkBody(body string) error {
	if body == "" || !utf8.ValidString(body) {
		return errors.New("the body is empty or is not UTF-8, which SQS does not accept; change the transformation that makes it")
	}
	for _, r := range body {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return fmt.Errorf(`the body holds the character %U, which SQS does not accept; remove it, or publish it as \u%04x`, r, r)
		}
	}
	return nil
}

// escapeForbidden covers the two characters that SQS refuses and encoding/json leaves as they are.
var escapeForbidden = strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`)

func headersJSON(header map[string][]string) string {
	joined := make(map[string]string, len(header))
	for name, values := range header {
		if len(values) > 0 {
			joined[name] = strings.Join(values, ", ")
		}
	}
	text, _ := json.Marshal(joined) // text always encodes
	return escapeForbidden.Replace(string(text))
}

func groupOf(orderingKey string) string {
	if orderingKey == "" {
		return groupWithoutKey
	}
	return fifoID(orderingKey)
}

var fitsFIFO = lazy.Regexp(`^[!-~]{1,128}$`)

// fifoID returns the text if it can be a group or de-duplication id, and otherwise its hash.
func fifoID(text string) string {
	if fitsFIFO().MatchString(text) {
		return text
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}
