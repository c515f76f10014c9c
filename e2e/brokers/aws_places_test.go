package brokers

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

func init() {
	kindsUnderTest = append(kindsUnderTest,
		kindUnderTest{name: "sqs", open: awsOpenFIFOQueue, at: awsAt("sqs")},
		kindUnderTest{name: "eventbridge", open: awsOpenBus, at: awsAt("eventbridge"), noHeaders: true, unordered: true},
		kindUnderTest{name: "s3", open: awsOpenSeaweedBucket, at: awsAt("s3"), unordered: true},
	)
}

func awsAt(kind string) func(string) destination.Settings {
	return func(address string) destination.Settings { return awsSettingsAt(kind, "http://"+address) }
}

// awsSettingsAt leads to a queue, bus or bucket named "events".
func awsSettingsAt(kind, url string) destination.Settings {
	return awsSettings(map[string]map[string]string{
		"sqs":         {"queueUrl": url + "/" + servers.MotoAccount + "/events"},
		"eventbridge": {"eventBus": "events", "endpoint": url},
		"s3":          {"bucket": "events", "endpoint": url},
	}[kind])
}

func awsSettings(config map[string]string) destination.Settings {
	withRegion := map[string]string{"region": servers.AWSRegion}
	maps.Copy(withRegion, config)
	return destination.Settings{
		Config:      withRegion,
		Credentials: map[string]string{"accessKeyId": servers.AWSAccessKeyID, "secretAccessKey": servers.AWSSecretAccessKey},
	}
}

// awsBehindRelay returns a place whose crash is the loss of its connections, since moto would forget what it has confirmed.
func awsBehindRelay(tb testing.TB, url string) (place, string) {
	relay, through := servers.RelayURL(tb, url)
	return place{stop: func() { relay.SetDown(true) }, start: func() { relay.SetDown(false) }}, through
}

func awsOpenFIFOQueue(tb testing.TB, _ bool) place {
	return awsOpenQueue(tb, map[string]string{"FifoQueue": "true"})
}

func awsOpenQueue(tb testing.TB, attributes map[string]string) place {
	moto := servers.SharedMoto(tb)
	queueURL := moto.NewQueue(tb, attributes)
	to, through := awsBehindRelay(tb, queueURL)
	to.settings = awsSettings(map[string]string{"queueUrl": through})
	var all []destination.Message
	to.received = func() []destination.Message {
		for _, got := range moto.Drain(tb, queueURL) {
			attribute := got.MessageAttributes["headers"]
			if len(got.MessageAttributes) != 1 || *attribute.DataType != "String" {
				tb.Fatalf("the attributes are %+v", got.MessageAttributes)
			}
			var headers map[string]string
			if err := json.Unmarshal([]byte(*attribute.StringValue), &headers); err != nil {
				tb.Fatal(err)
			}
			all = append(all, destination.Message{
				DeliveryID:  got.Attributes["MessageDeduplicationId"],
				OrderingKey: got.Attributes["MessageGroupId"],
				Header:      awsHeader(headers),
				Body:        []byte(*got.Body),
			})
		}
		return all
	}
	return to
}

func awsHeader(values map[string]string) http.Header {
	header := http.Header{}
	for name, value := range values {
		header.Set(name, value)
	}
	return header
}

// awsOpenBus reads a bus through a rule that sends Ulak's events to a queue. A message's DeliveryID is its resource.
func awsOpenBus(tb testing.TB, _ bool) place {
	moto := servers.SharedMoto(tb)
	queueURL := moto.NewQueue(tb, nil)
	queueARN := "arn:aws:sqs:" + servers.AWSRegion + ":" + servers.MotoAccount + ":" + queueURL[len(moto.URL+"/"+servers.MotoAccount+"/"):]
	client := eventbridge.NewFromConfig(moto.Config())
	name := new(servers.UniqueName())
	bus, err := client.CreateEventBus(tb.Context(), &eventbridge.CreateEventBusInput{Name: name})
	if err != nil {
		tb.Fatal(err)
	}
	rule := &eventbridge.PutRuleInput{Name: name, EventBusName: name, EventPattern: new(`{"source":["ulak"]}`)}
	if _, err := client.PutRule(tb.Context(), rule); err != nil {
		tb.Fatal(err)
	}
	// This passes the whole event on. moto builds a parser for each path and event, and its default has eight paths.
	whole := &types.InputTransformer{InputTemplate: new("<aws.events.event.json>"), InputPathsMap: map[string]string{"id": "$.id"}}
	target := types.Target{Id: name, Arn: &queueARN, InputTransformer: whole}
	targets := &eventbridge.PutTargetsInput{Rule: name, EventBusName: name, Targets: []types.Target{target}}
	if _, err := client.PutTargets(tb.Context(), targets); err != nil {
		tb.Fatal(err)
	}

	to, through := awsBehindRelay(tb, moto.URL)
	to.settings = awsSettings(map[string]string{"eventBus": *bus.EventBusArn, "endpoint": through})
	var all []destination.Message
	to.received = func() []destination.Message {
		for _, got := range moto.Drain(tb, queueURL) {
			var event struct {
				Type      string `json:"detail-type"`
				Resources [1]string
				Detail    json.RawMessage
			}
			if err := json.Unmarshal([]byte(*got.Body), &event); err != nil {
				tb.Fatal(err)
			}
			all = append(all, destination.Message{DeliveryID: event.Resources[0], EventType: event.Type, Body: event.Detail})
		}
		return all
	}
	return to
}

func awsOpenSeaweedBucket(tb testing.TB, restartable bool) place {
	store := servers.SharedSeaweedFS(tb)
	if !restartable {
		return awsOpenBucket(tb, store.S3(), store.URL)
	}
	store = store.StartGateway(tb)
	to := awsOpenBucket(tb, store.S3(), store.URL)
	to.stop = store.Kill
	to.start = func() { store.Start(tb) }
	return to
}

// awsOpenBucket returns a place whose messages are in the order of their keys. A message's DeliveryID is its key.
func awsOpenBucket(tb testing.TB, client *s3.Client, url string) place {
	bucket := servers.NewBucket(tb, client)
	received := func() (all []destination.Message) {
		listed, err := client.ListObjectsV2(tb.Context(), &s3.ListObjectsV2Input{Bucket: &bucket})
		if err != nil {
			tb.Fatal(err)
		}
		for _, entry := range listed.Contents {
			object, err := client.GetObject(tb.Context(), &s3.GetObjectInput{Bucket: &bucket, Key: entry.Key})
			if err != nil {
				tb.Fatal(err)
			}
			body, err := io.ReadAll(object.Body)
			_ = object.Body.Close()
			if err != nil {
				tb.Fatal(err)
			}
			all = append(all, destination.Message{DeliveryID: *entry.Key, Header: awsHeader(object.Metadata), Body: body})
		}
		return all
	}
	return place{settings: awsSettings(map[string]string{"bucket": bucket, "prefix": "in", "endpoint": url}), received: received}
}
