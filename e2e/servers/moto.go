package servers

import (
	"crypto/rand"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
)

// The region that the tests use, the account that moto puts everything in, and a tenant's made-up key.
const (
	AWSRegion          = "us-east-1"
	MotoAccount        = "123456789012"
	AWSAccessKeyID     = "AKIATENANTOFTHETESTS"
	AWSSecretAccessKey = "secret-of-the-tenant-under-test"
)

// Moto stands in for AWS. It takes any key, and keeps everything in memory, so a restart empties it.
type Moto struct {
	*Process

	// URL is its address for every service.
	URL string
}

var sharedMoto Shared[*Moto]

// SharedMoto returns the one that all tests use. Give each test queues and buckets of its own.
func SharedMoto(tb testing.TB) *Moto {
	tb.Helper()
	return sharedMoto.Get(tb, StartMoto)
}

// StartMoto runs one until the test ends.
func StartMoto(tb testing.TB) *Moto {
	tb.Helper()
	port := FreePort(tb)
	m := &Moto{URL: "http://" + Address(port), Process: &Process{
		File:  Find(tb, "moto_server"),
		Args:  []string{"-H", "127.0.0.1", "-p", strconv.Itoa(port)},
		Env:   []string{"AWS_EC2_METADATA_DISABLED=true", "MOTO_EC2_LOAD_DEFAULT_AMIS=false"},
		Dir:   tb.TempDir(),
		Ready: func() bool { return Listens(port) },
	}}
	tb.Cleanup(m.Kill)
	m.Start(tb)
	return m
}

// Config makes a client of any service talk to it.
func (m *Moto) Config() aws.Config { return awsConfig(m.URL) }

func awsConfig(url string) aws.Config {
	return aws.Config{
		Region:       AWSRegion,
		BaseEndpoint: &url,
		Credentials:  credentials.NewStaticCredentialsProvider(AWSAccessKeyID, AWSSecretAccessKey, ""),
	}
}

// SQS returns a client for its queues.
func (m *Moto) SQS() *sqs.Client {
	return sqs.NewFromConfig(m.Config(), func(options *sqs.Options) { options.BaseEndpoint = &m.URL })
}

// UniqueName returns a name that suits a queue, a bus or a bucket.
func UniqueName() string { return "test-" + strings.ToLower(rand.Text()) }

// NewQueue makes a queue and returns its URL. It is a FIFO queue if the attributes hold "FifoQueue": "true".
func (m *Moto) NewQueue(tb testing.TB, attributes map[string]string) string {
	tb.Helper()
	name := UniqueName()
	if attributes["FifoQueue"] == "true" {
		name += ".fifo"
	}
	_, err := m.SQS().CreateQueue(tb.Context(), &sqs.CreateQueueInput{QueueName: &name, Attributes: attributes})
	if err != nil {
		tb.Fatal(err)
	}
	return m.URL + "/" + MotoAccount + "/" + name
}

// Drain takes every visible message out of a queue, with all its attributes.
func (m *Moto) Drain(tb testing.TB, queueURL string) (messages []types.Message) {
	tb.Helper()
	client := m.SQS()
	for {
		got, err := client.ReceiveMessage(tb.Context(), &sqs.ReceiveMessageInput{
			QueueUrl:                    &queueURL,
			MaxNumberOfMessages:         10,
			MessageAttributeNames:       []string{"All"},
			MessageSystemAttributeNames: []types.MessageSystemAttributeName{types.MessageSystemAttributeNameAll},
		})
		if err != nil {
			tb.Fatal(err)
		}
		if len(got.Messages) == 0 {
			return messages
		}
		taken := &sqs.DeleteMessageBatchInput{QueueUrl: &queueURL}
		for _, message := range got.Messages {
			entry := types.DeleteMessageBatchRequestEntry{Id: message.MessageId, ReceiptHandle: message.ReceiptHandle}
			taken.Entries = append(taken.Entries, entry)
		}
		if _, err := client.DeleteMessageBatch(tb.Context(), taken); err != nil {
			tb.Fatal(err)
		}
		messages = append(messages, got.Messages...)
	}
}
