// Package eventbridge is the destination kind that delivers to Amazon EventBridge event buses.
//
// An event's source is "ulak", its detail type is the event's type, and its detail is the webhook's body. It has no headers.
package eventbridge

import (
	"cmp"
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/aws"
	"github.com/ulak-webhooks/ulak/internal/broker/lazy"
)

var service = aws.Service{
	Title:     "EventBridge",
	HostLabel: "events",
	Actions:   []string{"events:PutEvents", "events:DescribeEventBus"},
	Missing:   "no such event bus; check the endpoint's event bus and region, or create the bus",
}

const notABus = "must be a bus's name, or its ARN of the form arn:aws:events:REGION:ACCOUNT_ID:event-bus/NAME"

// New returns the kind "eventbridge", for ulak.Config.Destinations.
func New() destination.Kind { return kind{aws.NewKind[*client](service, readBus)} }

type kind struct{ *aws.Kind[*client] }

func (kind) Describe() destination.Description {
	const busHelp = "The name or ARN of the bus. Its rules can match the source ulak, and the event type as detail-type."
	return destination.Description{
		Name:  "eventbridge",
		Title: "Amazon EventBridge",
		Config: []destination.Field{
			{Name: "eventBus", Label: "Event bus", Help: busHelp, Example: "default", Required: true},
			aws.RegionField(true),
			aws.EndpointField(),
		},
		Credentials: aws.CredentialFields(),
		BatchSize:   aws.BatchSize,
		Translations: aws.Translations(map[string]string{
			"Event bus": "Olay veri yolu",
			busHelp:     "Veri yolunun adı veya ARN'si. Kuralları, source olarak ulak ile, detail-type olarak olay türüyle eşleşebilir.",

			notABus: "bir veri yolunun adı veya arn:aws:events:BÖLGE:HESAP_NO:event-bus/AD biçimindeki ARN'si olmalı",
		}),
	}
}

func (k kind) Permissions(ctx context.Context, endpoint destination.Endpoint) []destination.Permission {
	resource := "arn:aws:events:REGION:ACCOUNT_ID:event-bus/BUS_NAME"
	if b, err := readBus(endpoint.Config); err == nil {
		region := b.place.Region
		byName := arn.ARN{Partition: aws.Partition(region), Service: "events", Region: region, AccountID: "*", Resource: "event-bus/" + b.name}
		resource = cmp.Or(b.arn, byName.String())
	}
	return k.PermissionsFor(ctx, endpoint, resource)
}

type bus struct {
	place aws.Place
	name  string
	arn   string // if that was given, as it must be for a bus in another account than the key's
}

func (b bus) Place() aws.Place { return b.place }

func (b bus) Location() destination.Location { return b.place.Location(b.name) }

var busForm = lazy.Regexp(`^(arn:aws[a-z-]*:events:([a-z0-9-]{1,32}):[0-9]{12}:event-bus/)?([A-Za-z0-9._/-]{1,256})$`)

func readBus(config map[string]string) (bus, error) {
	parts := busForm().FindStringSubmatch(strings.TrimSpace(config["eventBus"]))
	if parts == nil {
		return bus{}, aws.Invalid("eventBus", notABus)
	}
	place, err := service.Endpoint(config)
	if err != nil {
		return bus{}, err
	}
	found := bus{place: place, name: parts[3]}
	if parts[1] == "" {
		return found, nil
	}
	if parts[2] != place.Region {
		return bus{}, aws.WrongRegion("eventBus", parts[2])
	}
	found.arn = parts[0]
	return found, nil
}
