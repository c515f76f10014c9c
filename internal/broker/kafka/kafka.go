// Package kafka holds what the Kafka destination and the Kafka source share: how brokers, topics and logins are named.
package kafka

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ulak-webhooks/ulak/internal/broker/lazy"
)

const usualPort = "9092"

var (
	hostName  = lazy.Regexp(`^[a-z0-9_][a-z0-9_.-]{0,252}$`)
	topicName = lazy.Regexp(`^[a-zA-Z0-9._-]{1,249}$`)

	// prefixHasTLS holds the protocols that listeners' addresses start with.
	prefixHasTLS = map[string]bool{"ssl": true, "sasl_ssl": true, "kafka+ssl": true, "plaintext": false, "sasl_plaintext": false}
)

// Brokers is a list of brokers, as read from a person's text.
type Brokers struct {
	// Addresses are each host:port, with no repeats.
	Addresses []string
	// SayTLS and SayPlaintext are set by a prefix such as SASL_SSL:// or PLAINTEXT://. At most one is.
	SayTLS, SayPlaintext bool
}

// ParseBrokers reads a list that is separated by commas, semicolons or white space. Its error completes a sentence that
// starts with the setting's name, and repeats nothing of the text, which may hold a password by mistake.
func ParseBrokers(text string) (Brokers, error) {
	var brokers Brokers
	if strings.Contains(text, "@") {
		return brokers, errors.New("must not hold a user name or password, which have settings of their own")
	}
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'`, r) }
	for _, entry := range strings.FieldsFunc(strings.ToLower(text), separates) {
		if prefix, rest, found := strings.Cut(entry, "://"); found {
			hasTLS, known := prefixHasTLS[prefix]
			if !known && prefix != "kafka" {
				return Brokers{}, errors.New("must list each broker as host:port, and not as a URL of something else")
			}
			brokers.SayTLS = brokers.SayTLS || known && hasTLS
			brokers.SayPlaintext = brokers.SayPlaintext || known && !hasTLS
			entry = rest
		}
		address, ok := parseAddress(strings.TrimSuffix(entry, "/"))
		if !ok {
			return Brokers{}, errors.New("must list each broker as host:port, such as kafka.example.com:9092")
		}
		if !slices.Contains(brokers.Addresses, address) {
			brokers.Addresses = append(brokers.Addresses, address)
		}
		if len(brokers.Addresses) > mostListed {
			return Brokers{}, fmt.Errorf("must list at most %d brokers; a few are enough to find the rest", mostListed)
		}
	}
	switch {
	case len(brokers.Addresses) == 0:
		return Brokers{}, errors.New("must list at least one broker, as host:port")
	case brokers.SayTLS && brokers.SayPlaintext:
		return Brokers{}, errors.New("mixes addresses with and without TLS; list those of one listener")
	}
	return brokers, nil
}

// mostListed is the length of the longest list of brokers.
const mostListed = 32

func parseAddress(entry string) (address string, ok bool) {
	host, port, err := net.SplitHostPort(entry)
	if err != nil {
		host, port = strings.Trim(entry, "[]"), usualPort
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return "", false
	}
	return Address(host, int32(number))
}

// Address joins a host and a port. It reports false if either cannot be one.
func Address(host string, port int32) (address string, ok bool) {
	host = strings.ToLower(host)
	ip, err := netip.ParseAddr(host)
	isIP := err == nil && ip.Zone() == ""
	isName := hostName().MatchString(host) && strings.Trim(host, "0123456789.") != "" // "kafka 9092" names no second broker
	if !isIP && !isName || port < 1 || port > 65535 {
		return "", false
	}
	return net.JoinHostPort(host, strconv.Itoa(int(port))), true
}

// CheckTopic judges a topic's name by Kafka's rule. Its error is like that of ParseBrokers.
func CheckTopic(name string) error {
	if !topicName().MatchString(name) || name == "." || name == ".." {
		return errors.New("must be the name of one topic: up to 249 ASCII letters, digits, dots, hyphens and underscores")
	}
	return nil
}
