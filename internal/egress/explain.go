package egress

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// explainError puts an error into words of our own. Its text is never passed on: it can hold the operator's internal
// addresses, or whatever the receiver echoed of the request.
func explainError(err error, host string, timeout time.Duration) (webhook.Failure, string) {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return webhook.FailureForbidden, refused.detail
	}
	if failed, ok := errors.AsType[*proxyError](err); ok {
		return webhook.FailureProxy, failed.detail
	}
	if _, ok := errors.AsType[*lookupError](err); ok {
		if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
			return webhook.FailureDNS, "the host " + host + " is unknown: DNS has no address for it"
		}
		return webhook.FailureDNS, "the DNS lookup of " + host + " failed or timed out"
	}
	if unverified, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return webhook.FailureCertificate, explainCertificate(unverified, host)
	}
	if record, ok := errors.AsType[tls.RecordHeaderError](err); ok && string(record.RecordHeader[:]) == "HTTP/" {
		return webhook.FailureTLS, "the receiver answered in plain HTTP, not TLS; check the URL's scheme and port"
	}
	switch {
	case errors.Is(err, errUnusableTLS):
		return webhook.FailureTLS, errUnusableTLS.Error()
	case mentions(err, "tls: certificate required"):
		return webhook.FailureTLS, "the receiver asks for a client certificate; give the endpoint tls.certificate and tls.key"
	case mentions(err, "tls: bad certificate", "tls: unknown certificate", "tls: expired certificate", "tls: revoked certificate", "tls: unsupported certificate"):
		return webhook.FailureTLS, "the receiver refused the client certificate; check that it has not expired, and that the receiver trusts its issuer"
	case errors.Is(err, errTimedOut):
		return webhook.FailureTimeout, "timeout: the receiver did not answer within " + timeout.String()
	case isTimeout(err):
		return webhook.FailureTimeout, "timeout: the connection to " + host + " did not respond in time"
	case errors.Is(err, context.Canceled):
		return webhook.FailureConnection, "the attempt was canceled before the receiver answered"
	case errors.Is(err, syscall.ECONNREFUSED) || mentions(err, "actively refused"):
		return webhook.FailureRefused, "connection refused: nothing listens on that port of " + host
	case isUnreachable(err):
		return webhook.FailureConnection, "there is no network route to " + host
	case errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE):
		return webhook.FailureConnection, "the sender has run out of file descriptors; the operator must raise the limit on open files"
	case isReset(err):
		return webhook.FailureConnection, "the receiver reset the connection before it answered"
	case isHangUp(err):
		return webhook.FailureConnection, "the receiver closed the connection before it answered"
	case mentions(err, "tls: "):
		return webhook.FailureTLS, "the TLS handshake failed; the receiver must offer TLS 1.2 or later, and be given a client certificate if it asks for one"
	case mentions(err, "headers exceeded", "header list larger"):
		return webhook.FailureConnection, fmt.Sprintf("the response's headers are larger than %d KiB", maxResponseHeaderBytes>>10)
	case mentions(err, "malformed"):
		return webhook.FailureConnection, "the receiver's answer is not valid HTTP; check the URL's scheme and port"
	case mentions(err, "stream error"):
		return webhook.FailureConnection, "the receiver reset the HTTP/2 stream before it answered"
	case mentions(err, "invalid header"):
		return webhook.FailureConnection, "the request was not sent: one of its headers has a name or value that HTTP cannot carry"
	}
	return webhook.FailureConnection, "the connection to " + host + " failed before an answer came"
}

func explainCertificate(err *tls.CertificateVerificationError, host string) string {
	subject := "the TLS certificate of " + host
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		if time.Now().Before(invalid.Cert.NotBefore) {
			return subject + " is not valid until " + invalid.Cert.NotBefore.UTC().Format(time.RFC3339)
		}
		return subject + " expired at " + invalid.Cert.NotAfter.UTC().Format(time.RFC3339) + "; renew it"
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return subject + " was issued for another name"
	}
	if chain := err.UnverifiedCertificates; len(chain) > 0 && bytes.Equal(chain[0].RawIssuer, chain[0].RawSubject) {
		return subject + " is self-signed; use one from a trusted authority, or give it to the endpoint as tls.ca"
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return subject + " is from an unknown authority, or the receiver does not send its intermediate certificates"
	}
	return subject + " is not valid for a web server"
}

func explainStatus(response *http.Response) (webhook.Failure, string) {
	answered := "the receiver answered " + showStatus(response.StatusCode)
	if response.StatusCode/100 != 3 {
		return webhook.FailureStatus, answered
	}
	if location := showLocation(response.Header.Get("Location")); location != "" {
		answered += " with Location " + location
	}
	return webhook.FailureRedirect, answered + "; redirects are not followed, so give the endpoint its final URL"
}

// showStatus uses the standard reason phrase, since a response's own is the other side's text.
func showStatus(code int) string {
	return strings.TrimSpace(strconv.Itoa(code) + " " + http.StatusText(code))
}

// showLocation leaves out the query and user info: a redirect often repeats the request's own, with its tokens.
func showLocation(location string) string {
	if end := strings.IndexAny(location, "?#"); end >= 0 {
		location = location[:end]
	}
	parsed, err := url.Parse(location)
	if err != nil || location == "" {
		return ""
	}
	parsed.User = nil
	return webhook.Quote(parsed.String())
}

func isTimeout(err error) bool {
	network, ok := errors.AsType[net.Error](err)
	return ok && network.Timeout()
}

func isUnreachable(err error) bool {
	return errors.Is(err, syscall.ENETUNREACH) || errors.Is(err, syscall.EHOSTUNREACH) || errors.Is(err, syscall.EADDRNOTAVAIL)
}

func isReset(err error) bool {
	return errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) || mentions(err, "forcibly closed")
}

// isHangUp reports whether the other side ended the connection without an answer.
func isHangUp(err error) bool {
	return isReset(err) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, net.ErrClosed) ||
		mentions(err, "server closed idle connection", "GOAWAY", "client connection lost")
}

// mentions tells apart the errors that net/http, crypto/tls and Windows sockets give no portable type.
func mentions(err error, phrases ...string) bool {
	text := err.Error()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
