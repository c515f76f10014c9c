package kafka

import (
	"context"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/kafka"
)

const (
	brokersHelp   = "One or more of the cluster's bootstrap servers, as host:port, separated by commas."
	topicHelp     = "The topic to write to, which must exist."
	tlsHelp       = "Connections are encrypted unless this is false."
	mechanismHelp = "The SASL mechanism of the login; leave all three fields empty if the cluster needs none."
	usernameHelp  = "The SASL user, or the API key."
	passwordHelp  = "That user's password, or the API secret."
	aclHelp       = "If the cluster uses ACLs, run this as its administrator, with the user's name in place of USERNAME."
)

func (*kind) Describe() destination.Description {
	return destination.Description{
		Name:  "kafka",
		Title: "Apache Kafka",
		Config: []destination.Field{
			{Name: "brokers", Label: "Brokers", Help: brokersHelp, Example: "kafka.example.com:9093", Required: true, Address: true},
			{Name: "topic", Label: "Topic", Help: topicHelp, Example: "webhooks", Required: true},
			// An Address, so that nobody who lacks the password can have it sent in the clear.
			{Name: "tls", Label: "TLS", Help: tlsHelp, Choices: []string{"true", "false"}, Address: true},
		},
		Credentials: []destination.Field{
			{Name: "mechanism", Label: "Mechanism", Help: mechanismHelp, Choices: slices.Clone(kafka.Mechanisms), Plain: true},
			{Name: "username", Label: "User name", Help: usernameHelp, Plain: true},
			{Name: "password", Label: "Password", Help: passwordHelp},
		},
		Ports:        []uint16{9092},
		BatchSize:    100,
		Translations: map[string]map[string]string{"tr": turkish()},
	}
}

// Permissions repeats only values that are well-formed, since the text is for a shell. Write implies Describe.
func (*kind) Permissions(_ context.Context, endpoint destination.Endpoint) []destination.Permission {
	server, topic := "BROKER:9092", "TOPIC"
	if brokers, err := kafka.ParseBrokers(endpoint.Config["brokers"]); err == nil {
		server = brokers.Addresses[0]
	}
	if name := strings.TrimSpace(endpoint.Config["topic"]); kafka.CheckTopic(name) == nil {
		topic = name
	}
	return []destination.Permission{{
		Help: aclHelp,
		Text: "kafka-acls.sh --bootstrap-server '" + server + "' --command-config admin.properties \\\n" +
			"  --add --allow-principal User:USERNAME --operation Write --topic '" + topic + "'",
	}}
}
