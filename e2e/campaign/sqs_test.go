//go:build linux

package campaign

import (
	"bytes"
	"context"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

func startSQS(t *testing.T) *broker {
	moto := servers.SharedMoto(t)
	client := moto.SQS()
	queue := moto.NewQueue(t, map[string]string{"VisibilityTimeout": "3"})
	front := httptest.NewServer(shortPolls(strings.TrimPrefix(moto.URL, "http://")))
	t.Cleanup(front.Close)
	relay, url := servers.RelayURL(t, front.URL+strings.TrimPrefix(queue, moto.URL))
	return &broker{
		source: model.Source{Name: "sqs"}, relay: relay, flags: []string{"--sqs-queue-url=" + url},
		put: func(ctx context.Context, _ *model.Event, body []byte) error {
			_, err := client.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: &queue, MessageBody: new(string(body))})
			return err
		},
		isDrained: func() bool {
			input := &sqs.GetQueueAttributesInput{QueueUrl: &queue, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll}}
			got, err := client.GetQueueAttributes(t.Context(), input)
			return err == nil && got.Attributes["ApproximateNumberOfMessages"] == "0" &&
				got.Attributes["ApproximateNumberOfMessagesNotVisible"] == "0"
		},
	}
}

var longPoll = regexp.MustCompile(`"WaitTimeSeconds":\d+`)

// shortPolls turns each long poll into a wait and a short one, since moto's own long poll spins.
func shortPolls(moto string) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{
		ErrorLog: log.New(io.Discard, "", 0), // of polls whose node has gone
		Rewrite: func(r *httputil.ProxyRequest) {
			body, _ := io.ReadAll(r.In.Body) // moto refuses what was cut short
			if longPoll.Match(body) {
				time.Sleep(time.Second)
				body = longPoll.ReplaceAll(body, []byte(`"WaitTimeSeconds":0`))
			}
			r.Out.URL.Scheme = "http"
			r.Out.URL.Host = moto
			r.Out.Body = io.NopCloser(bytes.NewReader(body))
			r.Out.ContentLength = int64(len(body))
		},
	}
}
