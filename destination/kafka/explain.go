package kafka

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/kafka"
)

// The values of Result.Cause that are used here.
const (
	causeDestination = "destination"
	causeTLS         = "tls"
	causeCertificate = "certificate"
)

// unfitError is an answer that cannot be used, in words for the tenant.
type unfitError string

func (e unfitError) Error() string { return string(e) }

const errNotKafka = unfitError("the answer is not that of a Kafka broker; check the brokers' hosts and ports")

// quotaError is the pause that a broker has imposed.
type quotaError time.Duration

func (quotaError) Error() string {
	return "the cluster is throttling this producer; raise the user's producer_byte_rate or request_percentage quota"
}

// isAnswer reports whether the cluster has spoken, so that asking another of its brokers is no use.
func isAnswer(err error) bool {
	_, refused := errors.AsType[*kerr.Error](err)
	unfit, isUnfit := errors.AsType[unfitError](err)
	return refused || isUnfit && unfit != errNotKafka
}

func mayBeMisdirected(err error) bool {
	_, notDialled := errors.AsType[*destination.DialError](err)
	return notDialled || isAny(err, kerr.NotLeaderForPartition, kerr.LeaderNotAvailable, kerr.UnknownTopicOrPartition, kerr.UnknownTopicID)
}

func isHangUp(err error) bool {
	failed, isNetwork := errors.AsType[*net.OpError](err)
	return isNetwork && !failed.Timeout() || isAny(err, io.EOF, io.ErrUnexpectedEOF, io.ErrClosedPipe, net.ErrClosed)
}

// held is a failure that no other message would escape, so that an open circuit breaker holds them all.
func held(cause, detail string) destination.Result {
	return destination.Result{Outcome: destination.Unavailable, Cause: cause, Detail: detail}
}

// explain reports a failure at one broker. It passes on no text of the library's or the broker's.
func (c *cluster) explain(ctx context.Context, address string, err error) destination.Result {
	if refusal, ok := errors.AsType[*kerr.Error](err); ok {
		return explainRefusal(refusal, c.settings.topic)
	}
	if pause, ok := errors.AsType[quotaError](err); ok {
		return destination.Result{Outcome: destination.Throttled, RetryAfter: time.Duration(pause), Detail: pause.Error()}
	}
	if unfit, ok := errors.AsType[unfitError](err); ok {
		return held(causeDestination, unfit.Error())
	}
	if failed, ok := errors.AsType[*destination.DialError](err); ok {
		result := failed.Result
		if !slices.Contains(c.settings.seeds, address) {
			result.Detail += "; the cluster advertises that broker as " + address + ", so check its advertised.listeners"
		}
		return result
	}
	if ctx.Err() != nil {
		return destination.Unreached(ctx.Err())
	}
	if failed, ok := errors.AsType[*handshakeError](err); ok {
		return explainHandshake(address, failed.cause)
	}
	return c.explainConnection(address, err)
}

// explainConnection goes by the text where the library has no error value.
func (c *cluster) explainConnection(address string, err error) destination.Result {
	subject := "the broker " + address
	says := func(text string) bool { return strings.Contains(err.Error(), text) }
	_, atFirstRead := errors.AsType[*kgo.ErrFirstReadEOF](err)
	switch {
	case errors.Is(err, kafka.ErrCostlyLogin):
		return held(causeDestination, kafka.ErrCostlyLogin.Error())
	case says("tls alert record"):
		return held(causeTLS, subject+" expects TLS; set tls to true")
	case says("remote error: tls"):
		return explainHandshake(address, err)
	case says("response size"):
		return held(causeDestination, fmt.Sprintf("the answer from %s is not Kafka's, or is larger than %d KiB; check the port, "+
			"or use a topic with fewer partitions", address, largestAnswer>>10))
	case says("too old"), says("below the user defined min"):
		return held(causeDestination, subject+" is too old; record headers need Kafka 0.11 or later")
	case atFirstRead && says("SASL"):
		return held("", subject+" hung up at the first request, as it does when it expects a login; give the endpoint credentials")
	case isHangUp(err) && !c.settings.tls && (atFirstRead || says("reset")):
		return held("", subject+" hung up before it answered; if it expects TLS on that port, set tls to true")
	case isHangUp(err) && c.settings.login != nil:
		return held("", subject+" hung up before it answered; if it is running, check the mechanism, user name and password")
	}
	return destination.Unreached(err)
}

func explainHandshake(address string, err error) destination.Result {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		problem := "is not from an authority that the sender trusts; use one that is, with its intermediate certificates"
		if _, ok := errors.AsType[x509.HostnameError](err); ok {
			problem = "was issued for another name; check the brokers' hosts, and the cluster's advertised.listeners"
		}
		if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
			problem = "has expired, or is not valid yet; renew it"
		}
		return held(causeCertificate, "the TLS certificate of "+address+" "+problem)
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "remote error" {
		// The alert's name comes from a table in crypto/tls, not from the broker.
		return held(causeTLS, fmt.Sprintf("the broker %s refused the connection (%v); use a listener that offers TLS 1.2 or later, "+
			"and asks for no client certificate", address, failed.Err))
	}
	return held(causeTLS, "the broker "+address+" did not answer in TLS; use the port of its TLS listener, or set tls to false")
}

func explainRefusal(err *kerr.Error, topic string) destination.Result {
	result := held(causeDestination, "")
	switch err.Code {
	case kerr.UnknownTopicOrPartition.Code, kerr.UnknownTopicID.Code:
		result.Detail = "the cluster has no topic " + topic + "; create it, or correct the endpoint's topic"
	case kerr.InvalidTopicException.Code:
		result.Detail = "the cluster lets no client write to the topic " + topic + "; choose another"
	case kerr.TopicAuthorizationFailed.Code, kerr.ClusterAuthorizationFailed.Code:
		result.Detail = "not authorized for the topic " + topic + "; check its name, and allow the user the operation Write on it"
	case kerr.SaslAuthenticationFailed.Code:
		result.Detail = "the cluster refused the login; check the user name and password, and that they are for this mechanism"
	case kerr.UnsupportedSaslMechanism.Code:
		result.Detail = "the broker does not offer this login mechanism; choose one of its sasl.enabled.mechanisms"
	case kerr.IllegalSaslState.Code:
		result.Detail = "the broker expects no login on that port; remove the credentials, or use the port of its SASL listener"
	case kerr.NotEnoughReplicas.Code, kerr.NotEnoughReplicasAfterAppend.Code:
		result.Detail = "not enough replicas are in sync for the topic's min.insync.replicas; bring the missing brokers back"
	case kerr.LeaderNotAvailable.Code, kerr.NotLeaderForPartition.Code:
		result.Detail = "the partition has no leader at present; if that lasts, check that the cluster's brokers are running"
	case kerr.RequestTimedOut.Code:
		result.Outcome, result.Cause = destination.TimedOut, ""
		result.Detail = "timeout: the replicas did not confirm the record in time; check the brokers' load"
	case kerr.ThrottlingQuotaExceeded.Code:
		result.Outcome = destination.Throttled
		result.Detail = quotaError(0).Error()
	case kerr.MessageTooLarge.Code, kerr.RecordListTooLarge.Code:
		result.Outcome = destination.Rejected
		result.Detail = "the message is too large for the topic; raise its max.message.bytes, then replay the event"
	case kerr.InvalidRecord.Code, kerr.CorruptMessage.Code:
		result.Outcome = destination.Retry
		result.Detail = "the broker refused the record as invalid; use a topic that checks no schema, and is not compacted " +
			"unless every event has an ordering key"
	default:
		// The name comes from the library's table.
		result.Detail = "the broker answered " + err.Message + "; its log should say why"
	}
	return result
}
