package rabbitmq

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/destination"
)

func TestURLsAreReadAsPeopleWriteThem(t *testing.T) {
	for url, want := range map[string]string{
		"amqp://rabbit.example":            "rabbit.example:5672 / true",
		" AMQPS://rabbit.example/\n":       "rabbit.example:5671 / false",
		"amqps://rabbit.example:1/%2F":     "rabbit.example:1 / false",
		"amqps://[2001:db8::1]/a%2Fb%40c":  "[2001:db8::1]:5671 a/b@c false",
		"amqp://rabbit.example:/two words": "rabbit.example:5672 two words true",
	} {
		config := map[string]string{"url": url, "exchange": "events"}
		parsed, err := parseTarget(config)
		place := new(kind).Locate(config)
		if got := fmt.Sprint(place.Addresses[0], " ", parsed.Vhost, " ", place.Plaintext); err != nil || got != want {
			t.Errorf("%q is read as %s (%v), want %s", url, got, err, want)
		}
	}
}

func TestCheckNamesTheFieldAndRepeatsNoSecret(t *testing.T) {
	long := strings.Repeat("x", 256)
	turkish := New().Describe().Translations["tr"]
	for field, values := range map[string][]string{
		"config.url": {
			"", "rabbit.example", "https://rabbit.example", "amqp:///vhost", "amqp://host:0", "amqp://host:65536", "amqp://host/" + long,
			"amqp://user:hunter2@host", "amqp://user@host", "amqp://user:12/hunter2@host", "amqp://user:hunter2%@host",
			"amqp://user:#hunter2@host", "amqps://host?cacertfile=ca.pem", "amqps://host/?certfile=a&keyfile=hunter2",
		},
		"config.exchange":      {" ", long},
		"config.routingKey":    {long},
		"credentials.username": {"a\x00hunter2"},
	} {
		for _, value := range values {
			all := map[string]string{"url": "amqp://host", "exchange": "events"}
			_, name, _ := strings.Cut(field, ".")
			all[name] = value
			err := New().Check(destination.Settings{Config: all, Credentials: all})
			refused, ok := errors.AsType[*destination.FieldError](err)
			if !ok || refused.Field != field || strings.Contains(refused.Problem, "hunter2") || turkish[refused.Problem] == "" {
				t.Errorf("%s = %q: the error is %v, or has no translation", field, value, err)
			}
		}
	}
}

func TestPermissionsStandInForWhatIsMissing(t *testing.T) {
	for want, config := range map[string]map[string]string{
		`rabbitmqctl set_permissions -p 'VHOST' USER '^$' '^EXCHANGE$' '^$'`:    nil,
		`rabbitmqctl set_permissions -p 'shop' USER '^$' '^amq\.default$' '^$'`: {"url": "amqp://host/shop", "exchange": "amq.default"},
	} {
		endpoint := destination.Endpoint{Settings: destination.Settings{Config: config}}
		if got := new(kind).Permissions(t.Context(), endpoint)[0].Text; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
