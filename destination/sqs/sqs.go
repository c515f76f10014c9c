// Package sqs is the destination kind that delivers to Amazon SQS queues, standard and FIFO.
//
// A message's body is the webhook's. Its String attribute "headers" holds the webhook's headers as a JSON object.
package sqs

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/aws"
	"github.com/ulak-webhooks/ulak/internal/broker/lazy"
)

var service = aws.Service{
	Title:     "SQS",
	HostLabel: "sqs",
	Actions:   []string{"sqs:SendMessage"},
	Missing:   "no such queue; check the endpoint's queue URL and region, or create the queue",
}

const notAQueue = "must be a queue's URL, of the form https://sqs.REGION.amazonaws.com/ACCOUNT_ID/NAME, or its ARN"

// New returns the kind "sqs", for ulak.Config.Destinations.
func New() destination.Kind { return kind{aws.NewKind[*sqs.Client](service, readQueue)} }

type kind struct{ *aws.Kind[*sqs.Client] }

func (kind) Describe() destination.Description {
	const queueHelp = "The queue's URL or ARN, as the SQS console shows it."
	return destination.Description{
		Name:  "sqs",
		Title: "Amazon SQS",
		Config: []destination.Field{
			{
				Name: "queueUrl", Label: "Queue URL", Help: queueHelp, Required: true, Address: true,
				Example: "https://sqs.eu-central-1.amazonaws.com/111122223333/events",
			},
			aws.RegionField(false),
		},
		Credentials: aws.CredentialFields(),
		BatchSize:   aws.BatchSize,
		Translations: aws.Translations(map[string]string{
			"Queue URL": "Kuyruk URL'si",
			queueHelp:   "Kuyruğun, SQS konsolunda gösterilen URL'si veya ARN'si.",

			notAQueue: "https://sqs.BÖLGE.amazonaws.com/HESAP_NO/AD biçiminde bir kuyruk URL'si veya kuyruğun ARN'si olmalı",
		}),
	}
}

func (k kind) Permissions(ctx context.Context, endpoint destination.Endpoint) []destination.Permission {
	resource := "arn:aws:sqs:REGION:ACCOUNT_ID:QUEUE_NAME"
	if q, err := readQueue(endpoint.Config); err == nil && q.account != "" {
		region := q.place.Region
		resource = arn.ARN{Partition: aws.Partition(region), Service: "sqs", Region: region, AccountID: q.account, Resource: q.name}.String()
	}
	return k.PermissionsFor(ctx, endpoint, resource)
}

type queue struct {
	place   aws.Place
	account string // empty if another maker's URL has none
	name    string
}

func (q queue) Place() aws.Place { return q.place }

func (q queue) Location() destination.Location { return q.place.Location(q.name) }

var queuePath = lazy.Regexp(`(?:/([0-9]{12}))?/([A-Za-z0-9_-]{1,80}(?:\.fifo)?)$`)

func readQueue(config map[string]string) (queue, error) {
	malformed := aws.Invalid("queueUrl", notAQueue)
	url := strings.TrimSpace(config["queueUrl"])
	if strings.HasPrefix(url, "arn:") {
		name, err := arn.Parse(url)
		if err != nil || name.Service != "sqs" || !aws.IsRegion(name.Region) {
			return queue{}, malformed
		}
		url = service.URL(name.Region) + "/" + name.AccountID + "/" + name.Resource
	}
	place, err := service.At("queueUrl", url, aws.Region(config))
	if err != nil {
		return queue{}, err
	}
	parts := queuePath().FindStringSubmatch(place.Path)
	if parts == nil || place.AtAWS && (parts[1] == "" || parts[0] != place.Path) {
		return queue{}, malformed
	}
	return queue{place: place, account: parts[1], name: parts[2]}, nil
}
