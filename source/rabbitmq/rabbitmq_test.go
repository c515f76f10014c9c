package rabbitmq

import (
	"strings"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
)

func TestCheckNamesTheSettingAndRepeatsNoPassword(t *testing.T) {
	const url = "amqps://user:hunter2@host"
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Queue: "events"}, "rabbitmq-url: is needed"},
		{Options{URL: url, Queue: " "}, "rabbitmq-queue: is needed"},
		{Options{URL: url, Queue: strings.Repeat("x", 256)}, "rabbitmq-queue: must be at most"},
		{Options{URL: "amqp://user:hunter2/x@host", Queue: "events"}, "rabbitmq-url: must be a URL"},
		{Options{URL: "amqp://user:12?hunter2@host", Queue: "events"}, "rabbitmq-url: must be a URL"},
		{Options{URL: "user:hunter2@host", Queue: "events"}, "rabbitmq-url: must start with"},
		{Options{URL: "amqp://user:hunter2@host", Queue: "events", CAFile: "ca.pem"}, "rabbitmq-url: must start with amqps://"},
		{Options{URL: url, Queue: "events", CAFile: t.TempDir()}, "rabbitmq-ca: "},
	} {
		err := New(c.options).Check()
		if err == nil || !strings.HasPrefix(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v, want %s", c.options, err, c.want)
		}
	}
	if err := New(Options{URL: " " + url + "\r\n", Queue: "events"}).Check(); err != nil {
		t.Error(err)
	}
}

// A change would make second events of what is redelivered across an upgrade.
func TestTheIdentityIsTheSameInEveryRelease(t *testing.T) {
	c := &consumer{vhost: "/", queue: "events"}
	got := c.message(amqp.Delivery{Exchange: "shop", RoutingKey: "paid", MessageId: "7", DeliveryTag: 3, Redelivered: true}).Identity
	const want = `rabbitmq "/" "events" "shop" "paid" "7" e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
