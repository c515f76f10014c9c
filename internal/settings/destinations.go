package settings

import (
	"slices"
	"strings"
	"sync"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/eventbridge"
	"github.com/ulak-webhooks/ulak/destination/kafka"
	"github.com/ulak-webhooks/ulak/destination/rabbitmq"
	"github.com/ulak-webhooks/ulak/destination/s3"
	"github.com/ulak-webhooks/ulak/destination/sqs"
)

// builtInKinds returns the kinds that the binary can turn on. Making one costs nothing.
func builtInKinds() []destination.Kind {
	return []destination.Kind{sqs.New(), eventbridge.New(), s3.New(), kafka.New(), rabbitmq.New()}
}

// kindNames is worked out once: each of some sixty commands lists the settings, and a description is large.
var kindNames = sync.OnceValue(func() (names []string) {
	for _, kind := range builtInKinds() {
		names = append(names, kind.Describe().Name)
	}
	return names
})

// kinds reads the names of built-in kinds. One that is named twice is turned on once.
func kinds(field *[]destination.Kind) value {
	names := kindNames()
	return value{form: strings.Join(names, "|") + "...", repeatable: true, set: func(items []string) error {
		*field = nil
		available := builtInKinds()
		isOn := map[int]bool{}
		for _, name := range strings.Fields(strings.Join(items, " ")) {
			i := slices.Index(names, strings.ToLower(name))
			if i < 0 {
				return NotA(name, "kind of destination", "one of "+strings.Join(names, ", "))
			}
			if !isOn[i] {
				*field = append(*field, available[i])
			}
			isOn[i] = true
		}
		return nil
	}}
}
