package kafka

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestBrokersAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"a.example:9093": "a.example:9093",
		" A.example , b.example:1,\r\nc.example;": "a.example:9092 b.example:1 c.example:9092",
		"SASL_SSL://a.example:9093/ a.example":    "a.example:9093 a.example:9092",
		`"a.example:9092", "a.example"`:           "a.example:9092",
		"[::1]:9093,[::1],::2,127.0.0.1":          "[::1]:9093 [::1]:9092 [::2]:9092 127.0.0.1:9092",
	} {
		brokers, err := ParseBrokers(text)
		if got := strings.Join(brokers.Addresses, " "); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestBadBrokersAreRefusedWithoutRepeatingThem(t *testing.T) {
	var many string
	for n := range mostListed + 1 {
		many += fmt.Sprintf("secret%d,", n)
	}
	for text, want := range map[string]string{
		" , ":                        "at least one",
		"a.example 9092":             "as host:port",
		"a.example:secret":           "as host:port",
		"a.example:0":                "as host:port",
		"a.example:65536":            "as host:port",
		"a.example/secret":           "as host:port",
		"$(secret)":                  "as host:port",
		"https://secret.example":     "something else",
		"me:secret@a.example":        "password",
		"ssl://a,plaintext://secret": "mixes",
		many:                         "at most 32",
	} {
		_, err := ParseBrokers(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestABrokerCannotDemandEndlessHashing(t *testing.T) {
	for iterations, want := range map[int]error{mostIterations: nil, mostIterations + 1: ErrCostlyLogin} {
		login, _ := Login("scram-sha-256", "me", "secret")
		session, first, err := login.Authenticate(t.Context(), "a.example:9092")
		if err != nil {
			t.Fatal(err)
		}
		_, nonce, _ := strings.Cut(string(first), ",r=")
		_, _, err = session.Challenge(fmt.Appendf(nil, "r=%smore,s=c2FsdA==,i=%d", nonce, iterations))
		if !errors.Is(err, want) {
			t.Errorf("%d iterations give %v, want %v", iterations, err, want)
		}
	}
}
