package rabbitmq

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strings"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/ulak-webhooks/ulak/destination"
)

// refusal is an answer of the broker's that is no confirmation.
func refusal(outcome destination.Outcome, format string, args ...any) destination.Result {
	return destination.Result{Outcome: outcome, Cause: "destination", Detail: fmt.Sprintf(format, args...)}
}

// fromBroker returns the reason that the broker gave for closing a channel or connection, or nil. The library's own errors
// have the same type, and can hold the operator's addresses.
func fromBroker(err error) *amqp.Error {
	if closed, ok := errors.AsType[*amqp.Error](err); ok && closed.Server {
		return closed
	}
	return nil
}

// explain reports what became of a message on an open connection.
func (t target) explain(err error, message destination.Message) destination.Result {
	if closed := fromBroker(err); closed != nil {
		result := t.explainClosing(closed, message)
		result.Response = []byte(closed.Reason)
		return result
	}
	if unfit, ok := errors.AsType[unfitError](err); ok {
		return refusal(destination.Rejected, "%s", unfit)
	}
	switch {
	case err == nil:
		return destination.Result{Outcome: destination.Delivered}
	case errors.Is(err, errBlocked):
		return refusal(destination.Throttled, "the broker is low on memory or disk, and has blocked publishers; clear its alarm")
	case errors.Is(err, errNacked):
		return refusal(destination.Throttled, "a queue did not take the message, as it is full or out of order; "+
			"consume from it, or raise its length limit")
	case errors.Is(err, errUnroutable) && t.exchange == defaultExchange:
		return refusal(t.routingOutcome(), "the message is unroutable: the vhost %q has no queue %q; declare it, or correct routingKey",
			t.Vhost, t.routingKeyOf(message))
	case errors.Is(err, errUnroutable):
		return refusal(t.routingOutcome(), "the message is unroutable: no queue is bound to the exchange %q for the routing key %q; bind one",
			t.exchange, t.routingKeyOf(message))
	case errors.Is(err, errNotAMQP):
		return refusal(destination.Unavailable, "the broker's answer broke the rules of AMQP 0-9-1; check that the URL leads to RabbitMQ")
	}
	return destination.Unreached(err)
}

// routingOutcome is for a routing key that leads nowhere. If that is the event's type, other events may still get through.
func (t target) routingOutcome() destination.Outcome {
	if t.routingKey == "" {
		return destination.Retry
	}
	return destination.Unavailable
}

func (t target) explainClosing(closed *amqp.Error, message destination.Message) destination.Result {
	switch {
	case closed.Code == amqp.NotFound:
		return refusal(destination.Unavailable, "the vhost %q has no exchange %q; declare it, or correct exchange", t.Vhost, t.exchange)
	case closed.Code == amqp.AccessRefused && strings.Contains(closed.Reason, "access to topic"):
		return refusal(t.routingOutcome(), "access refused: the user may not write with the routing key %q; widen its topic permissions",
			t.routingKeyOf(message))
	case closed.Code == amqp.AccessRefused && strings.Contains(closed.Reason, "internal exchange"):
		return refusal(destination.Unavailable, "the exchange %q is internal, and takes no messages from publishers; name another", t.exchange)
	case closed.Code == amqp.AccessRefused:
		return refusal(destination.Unavailable, "access refused: the user may not write to the exchange %q; "+
			"grant that with rabbitmqctl set_permissions", t.exchange)
	case closed.Code == amqp.ContentTooLarge, closed.Code == amqp.PreconditionFailed && strings.Contains(closed.Reason, "is larger than"):
		return refusal(destination.Rejected, "the message is too large for the broker, at %d bytes; raise its max_message_size, and retry",
			len(message.Body))
	case closed.Code == amqp.PreconditionFailed:
		return refusal(destination.Retry, "the broker refused the message; its response says why")
	case closed.Code == amqp.ConnectionForced:
		return destination.Result{Outcome: destination.Unavailable, Detail: "the broker closed the connection, as it does when it shuts down"}
	}
	return refusal(destination.Unavailable, "the broker ended the attempt with the code %d; its response says why", closed.Code)
}

// explainConnecting reports a failure to connect or to log in.
func (t target) explainConnecting(err error) destination.Result {
	if closed := fromBroker(err); closed != nil {
		result := t.explainLogin(closed)
		result.Response = []byte(closed.Reason)
		return result
	}
	if failed, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return destination.Result{Outcome: destination.Unavailable, Cause: "certificate", Detail: t.explainCertificate(failed)}
	}
	if detail := explainTLS(err); detail != "" {
		return destination.Result{Outcome: destination.Unavailable, Cause: "tls", Detail: detail}
	}
	switch {
	case errors.Is(err, errNotAMQP):
		return refusal(destination.Unavailable, "the answer is not AMQP 0-9-1; check the URL's port, and whether it needs amqps://")
	case errors.Is(err, amqp.ErrSASL):
		return refusal(destination.Unavailable, "the broker takes no login by password; add PLAIN to its auth_mechanisms")
	case errors.Is(err, amqp.ErrCredentials), errors.Is(err, amqp.ErrVhost):
		return destination.Result{Outcome: destination.Unavailable, Detail: "the broker hung up during the login; its log should say why"}
	}
	if _, ok := errors.AsType[*amqp.Error](err); ok {
		return destination.Result{
			Outcome: destination.Unavailable,
			Detail:  "the broker hung up before the login; check the URL's scheme and port, and that it asks for no client certificate",
		}
	}
	return destination.Unreached(err)
}

func (t target) explainLogin(closed *amqp.Error) destination.Result {
	switch {
	case closed.Code == amqp.AccessRefused:
		return refusal(destination.Unavailable, "the broker refused the login; check the user name and the password")
	case closed.Code == amqp.NotAllowed && strings.HasSuffix(closed.Reason, "not found"):
		return refusal(destination.Unavailable, "the broker has no vhost %q; create it, or correct the end of the URL", t.Vhost)
	case closed.Code == amqp.NotAllowed && strings.Contains(closed.Reason, "connection limit"):
		return refusal(destination.Throttled, "the user or the vhost has reached its limit of connections; raise it, or close some")
	case closed.Code == amqp.NotAllowed && strings.Contains(closed.Reason, "access to vhost"):
		return refusal(destination.Unavailable, "access refused: the user has no rights in the vhost %q; "+
			"grant them with rabbitmqctl set_permissions", t.Vhost)
	}
	return refusal(destination.Unavailable, "the broker refused the connection with the code %d; its response says why", closed.Code)
}

func (t target) explainCertificate(err *tls.CertificateVerificationError) string {
	certificate := "the TLS certificate of " + t.Host
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return certificate + " was issued for another name; use that name in the URL"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return certificate + " has expired, or is not valid yet; renew it"
	}
	return certificate + " is not from a trusted authority; use one that is, and have the broker send its intermediate certificates"
}

// explainTLS returns "" for an error that is not one of TLS.
func explainTLS(err error) string {
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "the broker's answer is not TLS; check the URL's scheme and port"
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "remote error" {
		return "the broker refused the TLS handshake; it must offer TLS 1.2 or later, and ask for no client certificate"
	}
	return ""
}
