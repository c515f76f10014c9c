// Package sqs takes events from an Amazon SQS queue, with the credentials that the AWS SDK finds for this process.
package sqs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/ulak-webhooks/ulak/source"
)

// A message is hidden from other nodes for the queue's visibility timeout at a time, within these bounds. A shorter one
// would lapse between two calls of Keep, and a longer one would hold up what a dead node had.
const (
	shortestClaim = 3 * time.Second
	longestClaim  = 30 * time.Second
)

// Options says what to read.
type Options struct {
	// QueueURL is a standard or FIFO queue's. Requests go to its origin. If it names no region, the environment must.
	QueueURL string
}

type broker struct {
	queueURL string
	http     *awshttp.BuildableClient
}

// New returns the source named "sqs", for ulak.Config.Sources.
func New(options Options) source.Broker {
	keepConnections := func(transport *http.Transport) { transport.MaxIdleConnsPerHost = 2*mostCalls + 1 }
	return &broker{queueURL: strings.TrimSpace(options.QueueURL), http: awshttp.NewBuildableClient().WithTransportOptions(keepConnections)}
}

func (*broker) Name() string { return "sqs" }

func (b *broker) Check() error {
	queue, err := parseQueueURL(b.queueURL)
	if err != nil || queue.region != "" {
		return err
	}
	_, err = b.newClient(context.Background(), queue, slog.New(slog.DiscardHandler))
	return err
}

// Connect reads the AWS settings anew, since a file of credentials may have been renewed.
func (b *broker) Connect(ctx context.Context, log *slog.Logger) (source.Conn, error) {
	queue, err := parseQueueURL(b.queueURL)
	if err != nil {
		return nil, err
	}
	client, err := b.newClient(ctx, queue, log)
	if err != nil {
		return nil, err
	}
	c := newConn(client, queue.url, log)
	seconds, err := c.sumOf(ctx, types.QueueAttributeNameVisibilityTimeout)
	if err != nil {
		c.stopReceiving()
		return nil, fmt.Errorf("connect to sqs-queue-url: %w", err)
	}
	c.claim = min(max(time.Duration(seconds)*time.Second, shortestClaim), longestClaim)
	return c, nil
}

func (b *broker) newClient(ctx context.Context, queue queue, log *slog.Logger) (*sqs.Client, error) {
	toLog := logging.LoggerFunc(func(_ logging.Classification, format string, args ...any) {
		log.Debug("the AWS SDK reports", "text", fmt.Sprintf(format, args...))
	})
	settings, err := config.LoadDefaultConfig(ctx, config.WithRegion(queue.region), config.WithHTTPClient(b.http), config.WithLogger(toLog))
	switch {
	case err != nil:
		return nil, fmt.Errorf("sqs-queue-url: the AWS settings cannot be read: %w", err)
	case settings.Region == "":
		return nil, errors.New("sqs-queue-url names no region; set AWS_REGION")
	}
	return sqs.NewFromConfig(settings, func(options *sqs.Options) {
		options.BaseEndpoint = &queue.origin
		// The URL chooses the endpoint, and the SDK refuses these beside one.
		options.EndpointOptions.UseFIPSEndpoint = aws.FIPSEndpointStateDisabled
		options.EndpointOptions.UseDualStackEndpoint = aws.DualStackEndpointStateDisabled
		options.Retryer = retry.AddWithMaxBackoffDelay(retry.NewStandard(), 500*time.Millisecond)
	}), nil
}

// explain adds the remedy to the errors that an operator must mend.
func explain(err error) error {
	if _, missing := errors.AsType[*types.QueueDoesNotExist](err); missing {
		return errors.New("there is no such queue, or this node may not see it; create it, or correct sqs-queue-url")
	}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && strings.Contains(refusal.ErrorCode(), "AccessDenied") {
		return fmt.Errorf("%w; allow this node sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility and "+
			"sqs:GetQueueAttributes, and kms:Decrypt if the queue has a key of yours", err)
	}
	// The text of this one repeats the signed request, with its session token.
	if refusal, ok := errors.AsType[smithy.APIError](err); ok && strings.Contains(refusal.ErrorCode(), "Signature") {
		return fmt.Errorf("AWS answered %s; check this node's secret key and its clock", refusal.ErrorCode())
	}
	return err
}
