package kafka

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
)

// Mechanisms are the ways to log in with a user name and a password.
var Mechanisms = []string{"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"}

// mostIterations is the most that Kafka lets a SCRAM user have. The library takes a million, a second's work for each login.
const mostIterations = 16384

// ErrCostlyLogin is a broker's demand for more hashing than Kafka allows.
var ErrCostlyLogin = errors.New("the broker asks for more than 16384 SCRAM iterations; make the user again with fewer")

// Login returns the login for one of the Mechanisms, in any letter case. Its error is like that of ParseBrokers.
func Login(mechanism, username, password string) (sasl.Mechanism, error) {
	switch strings.ToUpper(strings.TrimSpace(mechanism)) {
	case "PLAIN":
		return plain.Auth{User: username, Pass: password}.AsMechanism(), nil
	case "SCRAM-SHA-256":
		return boundedSCRAM{scram.Auth{User: username, Pass: password}.AsSha256Mechanism()}, nil
	case "SCRAM-SHA-512":
		return boundedSCRAM{scram.Auth{User: username, Pass: password}.AsSha512Mechanism()}, nil
	}
	return nil, errors.New("must be one of " + strings.Join(Mechanisms, ", ") + " to log in with a user name")
}

type boundedSCRAM struct{ sasl.Mechanism }

func (m boundedSCRAM) Authenticate(ctx context.Context, host string) (sasl.Session, []byte, error) {
	session, first, err := m.Mechanism.Authenticate(ctx, host)
	return boundedSession{session}, first, err
}

type boundedSession struct{ sasl.Session }

func (s boundedSession) Challenge(challenge []byte) (done bool, answer []byte, err error) {
	for attribute := range strings.SplitSeq(string(challenge), ",") {
		text, isIterations := strings.CutPrefix(attribute, "i=")
		if count, _ := strconv.Atoi(text); isIterations && count > mostIterations {
			return false, nil, ErrCostlyLogin
		}
	}
	return s.Session.Challenge(challenge)
}
