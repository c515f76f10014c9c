package rabbitmq

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	broker "github.com/ulak-webhooks/ulak/internal/broker/rabbitmq"
)

const (
	urlHelp        = "The broker and its vhost, without a user name or password. With no vhost, it is /."
	exchangeHelp   = "An exchange that exists. To send straight to a queue, enter amq.default, and the queue's name as the routing key."
	routingKeyHelp = "Leave it empty to route by the event's type."
	usernameHelp   = "A user that may write to the exchange."
	passwordHelp   = "That user's password."
	permissionHelp = "Run this on the broker, with a user made for this endpoint in place of USER. It replaces the user's rights in the vhost."
)

func (*kind) Describe() destination.Description {
	return destination.Description{
		Name:  "rabbitmq",
		Title: "RabbitMQ",
		Config: []destination.Field{
			{Name: "url", Label: "Broker URL", Help: urlHelp, Example: "amqps://rabbit.example.com/vhost", Required: true, Address: true},
			{Name: "exchange", Label: "Exchange", Help: exchangeHelp, Example: "events", Required: true},
			{Name: "routingKey", Label: "Routing key", Help: routingKeyHelp},
		},
		Credentials: []destination.Field{
			{Name: "username", Label: "User name", Help: usernameHelp, Required: true, Plain: true},
			{Name: "password", Label: "Password", Help: passwordHelp, Required: true},
		},
		Ports: []uint16{broker.TLSPort, broker.PlainPort},
		Translations: map[string]map[string]string{"tr": {
			"Broker URL":  "Sunucu adresi",
			"Exchange":    "Exchange",
			"Routing key": "Yönlendirme anahtarı",
			"User name":   "Kullanıcı adı",
			"Password":    "Parola",
			urlHelp:       "Sunucu ve vhost; kullanıcı adı ve parola olmadan. Vhost yazılmazsa / kullanılır.",
			exchangeHelp: "Var olan bir exchange. Doğrudan bir kuyruğa göndermek için amq.default yazın, " +
				"yönlendirme anahtarına da kuyruğun adını girin.",
			routingKeyHelp: "Olayın türüne göre yönlendirmek için boş bırakın.",
			usernameHelp:   "Exchange'e yazma izni olan bir kullanıcı.",
			passwordHelp:   "Bu kullanıcının parolası.",
			permissionHelp: "Bunu sunucuda, USER yerine bu uç nokta için açılmış bir kullanıcıyı yazarak çalıştırın. " +
				"Kullanıcının vhost'taki izinlerinin yerini alır.",

			"must be a URL such as amqps://rabbit.example.com/vhost, with special characters percent-encoded": "özel karakterleri " +
				"yüzde kodlamasıyla yazılmış, amqps://rabbit.example.com/vhost gibi bir URL olmalı",
			"must hold no user name or password; give them as credentials": "kullanıcı adı ve parola içermemeli; " +
				"bunları kendi alanlarına girin",
			"must start with amqps:// or amqp://":              "amqps:// veya amqp:// ile başlamalı",
			"must name a host":                                 "bir sunucu adı içermeli",
			"must end with the vhost, and have no ? or # part": "vhost ile bitmeli; ? veya # bölümü içermemeli",
			"must have a vhost of at most 255 bytes":           "en çok 255 baytlık bir vhost içermeli",
			"must have a port from 1 to 65535":                 "1 ile 65535 arasında bir port içermeli",
			"is required; the default exchange is amq.default": "gerekli; varsayılan exchange için amq.default yazın",
			"must be at most 255 bytes":                        "en çok 255 bayt olmalı",
			"must not hold a NUL character":                    "NUL karakteri içermemeli",
		}},
	}
}

// Permissions grants writing to the one exchange, and neither configuring nor reading.
func (*kind) Permissions(_ context.Context, endpoint destination.Endpoint) []destination.Permission {
	t, _ := parseTarget(endpoint.Config) // what is missing stays empty
	vhost := cmp.Or(t.Vhost, "VHOST")
	writable := "^" + regexp.QuoteMeta(cmp.Or(t.exchange, "EXCHANGE")) + "$"
	command := fmt.Sprintf("rabbitmqctl set_permissions -p %s USER '^$' %s '^$'", shellQuote(vhost), shellQuote(writable))
	return []destination.Permission{{Help: permissionHelp, Text: command}}
}

func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
