package kafka

import (
	"strings"

	"github.com/twmb/franz-go/pkg/sasl"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/kafka"
)

// settings are an endpoint's, checked.
type settings struct {
	seeds []string // the brokers that the tenant listed
	topic string
	tls   bool
	login sasl.Mechanism // nil for none
}

func readSettings(given destination.Settings) (settings, error) {
	read, err := readConfig(given.Config)
	if err != nil {
		return settings{}, err
	}
	mechanism, password := given.Credentials["mechanism"], given.Credentials["password"]
	username := strings.TrimSpace(given.Credentials["username"])
	switch {
	case mechanism == "" && username == "" && password == "":
		return read, nil
	case username == "":
		return settings{}, &destination.FieldError{Field: "credentials.username", Problem: "is required to log in"}
	case password == "":
		return settings{}, &destination.FieldError{Field: "credentials.password", Problem: "is required to log in"}
	}
	read.login, err = kafka.Login(mechanism, username, password)
	if err != nil {
		return settings{}, &destination.FieldError{Field: "credentials.mechanism", Problem: err.Error()}
	}
	return read, nil
}

func readConfig(config map[string]string) (settings, error) {
	brokers, err := kafka.ParseBrokers(config["brokers"])
	if err != nil {
		return settings{}, &destination.FieldError{Field: "config.brokers", Problem: err.Error()}
	}
	topic := strings.TrimSpace(config["topic"])
	if err := kafka.CheckTopic(topic); err != nil {
		return settings{}, &destination.FieldError{Field: "config.topic", Problem: err.Error()}
	}
	choice := strings.ToLower(strings.TrimSpace(config["tls"]))
	useTLS := choice != "false"
	var problem string
	switch {
	case useTLS && choice != "true" && choice != "":
		problem = "must be true or false"
	case useTLS && brokers.SayPlaintext:
		problem = "must be false for a PLAINTEXT or SASL_PLAINTEXT listener, to which nothing is encrypted"
	case !useTLS && brokers.SayTLS:
		problem = "must be true for an SSL or SASL_SSL listener"
	default:
		return settings{seeds: brokers.Addresses, topic: topic, tls: useTLS}, nil
	}
	return settings{}, &destination.FieldError{Field: "config.tls", Problem: problem}
}
