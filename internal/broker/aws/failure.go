package aws

import (
	"crypto/tls"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/broker/lazy"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// failure is an error that is already in words for the tenant.
type failure struct{ result destination.Result }

func (f *failure) Error() string { return f.result.Detail }

// held is a failure that every message would meet until somebody mends it, so an open circuit breaker holds them all.
func held(detail string) *failure {
	return &failure{destination.Result{Outcome: destination.Unavailable, Cause: string(webhook.FailureDestination), Detail: detail}}
}

var errForeignAnswer = held("the answer does not confirm the write, and is not one that this service gives; check the endpoint's address")

// Unconfirmed is the result of a message that an answer says nothing of.
func Unconfirmed() destination.Result { return errForeignAnswer.result }

// Delivered is the result of a message that the service has given a receipt for.
func Delivered(receipt string) destination.Result {
	return destination.Result{Outcome: destination.Delivered, StatusCode: http.StatusOK, Response: []byte(receipt)}
}

// errorCode returns the code that a service answered with, or "".
func errorCode(err error) string { return answerIn(err).code }

// answer is a service's refusal of a call, or of one entry. An entry's has no status.
type answer struct {
	status        int
	header        http.Header
	code, message string
}

func answerIn(err error) (refusal answer) {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.Response != nil && response.Response.Response != nil {
		refusal.status = response.Response.StatusCode
		refusal.header = response.Response.Header
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		refusal.code = api.ErrorCode()
		refusal.message = api.ErrorMessage()
	}
	return refusal
}

// Some codes stand for several problems, which only their messages tell apart.
var (
	aboutClock  = lazy.Regexp(`(?i)signature (expired|not yet current)`)
	aboutRegion = lazy.Regexp(`(?i)scoped to a valid region`)
	aboutSize   = lazy.Regexp(`(?i)must be shorter than|size of the entries`)
	aboutKMS    = lazy.Regexp(`(?i)\bkms:`)
)

func (a answer) problem() problem {
	known := problems[a.code]
	switch {
	case known == wrongSecret && aboutClock().MatchString(a.message):
		return clockSkew
	case known == wrongSecret && aboutRegion().MatchString(a.message):
		return wrongRegion
	case known == invalid && aboutSize().MatchString(a.message):
		return tooLarge
	case known == denied && aboutKMS().MatchString(a.message):
		return encryption
	case known != unknown:
		return known
	case strings.HasPrefix(strings.ToLower(a.code), "kms"):
		return encryption
	}
	switch a.status {
	case http.StatusRequestEntityTooLarge:
		return tooLarge
	case http.StatusUnauthorized, http.StatusForbidden:
		return denied
	case http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusRequestTimeout, http.StatusBadGateway,
		http.StatusGatewayTimeout:
		return throttled
	case http.StatusInternalServerError:
		return serverFault
	}
	return unknown
}

func mayBeOneEntry(err error) bool { return answerIn(err).problem() >= tooLarge }

// Failed returns the result of a call that ended in the SDK's error.
func (c Caller) Failed(err error) destination.Result {
	if explained, ok := errors.AsType[*failure](err); ok {
		return explained.result
	}
	refusal := answerIn(err)
	if refusal.status == 0 {
		return unreached(err)
	}
	result := c.explain(refusal)
	result.StatusCode = refusal.status
	return result
}

// EntryFailed returns the result of an entry that failed in a call that did not.
func (c Caller) EntryFailed(code, message string) destination.Result {
	return c.explain(answer{code: code, message: message})
}

func unreached(err error) destination.Result {
	result := destination.Unreached(err)
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		result.Cause = string(webhook.FailureCertificate)
		result.Detail = "the TLS certificate could not be verified; check its host name, its expiry, and that a trusted authority issued it"
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		result.Cause = string(webhook.FailureTLS)
		result.Detail = "the answer is not TLS; check the URL's scheme and port"
	}
	return result
}

func (c Caller) explain(refusal answer) destination.Result {
	found := refusal.problem()
	result := c.judge(found, refusal)
	if refusal.code != "" {
		result.Response = []byte(printableCode(refusal.code))
	}
	// The message about a wrong signature quotes the request, with its session token.
	if refusal.message != "" && found != wrongSecret && found != unknownKey {
		result.Response = append(result.Response, ": "+c.withoutSecrets(refusal.message)...)
	}
	if found == unknownKey {
		c.roles.forget(c.role)
	}
	return result
}

func (c Caller) judge(found problem, refusal answer) destination.Result {
	title := c.service.Title
	if region := refusal.header.Get("X-Amz-Bucket-Region"); IsRegion(region) && region != c.region {
		return held("wrong region: the bucket is in " + region + "; change the endpoint's region").result
	}
	if refusal.status/100 == 3 {
		result := held("the answer is a redirect, which is never followed; check the endpoint's region and address").result
		result.Cause = string(webhook.FailureRedirect)
		return result
	}
	if detail := c.toMend(found); detail != "" {
		return held(detail).result
	}
	fromOtherServer := refusal.status/100 == 2 || refusal.status == http.StatusNotFound || refusal.status == http.StatusMethodNotAllowed
	result := destination.Result{Outcome: destination.Retry}
	switch {
	case found == throttled:
		result.Outcome = destination.Throttled
		result.Detail = "throttled: " + title + " has too much to do; if this lasts, raise its quota or give the endpoint a rate limit"
		result.RetryAfter = retryAfter(refusal)
	case found == tooLarge:
		result.Outcome = destination.Rejected
		result.Detail = "message too large for the limit that is set in " + title + "; raise that limit or send less, then replay the event"
	case found == badContent:
		result.Outcome = destination.Rejected
		result.Detail = title + " does not accept the message's content; change it with a transformation, then replay the event"
	case found == typeDenied:
		result.Detail = "access denied for this event type; allow it in the bus's policy, or filter it out"
	case found == serverFault:
		result.Detail = title + " had an internal error; a retry usually succeeds"
	case found == unknown && fromOtherServer:
		return Unconfirmed()
	default:
		result.Detail = title + " refused the message with " + printableCode(refusal.code) + "; its answer is in the response"
	}
	return result
}

// toMend explains the problems that lie in the endpoint's settings or in the account, and returns "" for others.
func (c Caller) toMend(found problem) string {
	switch {
	case found == missing:
		return c.service.Missing
	case found == denied:
		return "access denied; allow " + c.service.Actions[0] + " to the endpoint's key or role, and check that no other policy denies it"
	case found == unknownKey && c.login.roleARN != "":
		return "the role's session is no longer valid; the next attempt assumes the role again"
	case found == unknownKey:
		return "the access key is unknown or inactive, or its account has not enabled the region; give the endpoint a working key"
	case found == wrongSecret:
		return "the request's signature was refused; check the endpoint's secret access key"
	case found == clockSkew:
		return "the sender's clock is too far from " + c.service.Title + "'s; if this lasts, ask the operator to set it right"
	case found == wrongRegion:
		return "wrong region: " + c.service.Title + " does not accept " + c.region + " at this address; change the endpoint's region"
	case found == encryption:
		return "the KMS key cannot be used; check that it is enabled, and allow kms:GenerateDataKey and kms:Decrypt on it"
	}
	return ""
}

func retryAfter(refusal answer) time.Duration {
	if refusal.status != http.StatusTooManyRequests && refusal.status != http.StatusServiceUnavailable {
		return 0
	}
	return webhook.ParseRetryAfter(refusal.header, time.Now())
}

var plainCode = lazy.Regexp(`^[A-Za-z0-9.]{1,64}$`)

func printableCode(code string) string {
	if !plainCode().MatchString(code) {
		return "an unknown error"
	}
	return code
}

func (c Caller) withoutSecrets(text string) string {
	session, _ := c.roles.kept(c.role)
	for _, secret := range []string{session.SessionToken, session.SecretAccessKey, session.AccessKeyID, c.login.secret, c.login.keyID} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "••••••••")
		}
	}
	return text
}

// IsRefusalOfAction says whether a call failed only because its action is not allowed, or not known, so that another may work.
func IsRefusalOfAction(err error) bool {
	refusal := answerIn(err)
	found := refusal.problem()
	notOffered := refusal.status/100 == 2 || refusal.status/100 == 4 || refusal.status == http.StatusNotImplemented
	return found == denied || (found == unknown || found == invalid) && notOffered
}
