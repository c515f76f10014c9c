package api

import (
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"
)

var writing = json.JoinOptions(anyData, jsontext.PreserveRawStrings(true))

func send(w http.ResponseWriter, status int, contentType string, body []byte) {
	header := w.Header()
	header["Content-Type"] = []string{contentType}
	if status != http.StatusAccepted { // an acknowledgement holds nothing worth protecting
		header["Cache-Control"] = []string{"no-store"}
		header["X-Content-Type-Options"] = []string{"nosniff"}
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // a caller that has left cannot be told
}

func sendJSON[T any](w http.ResponseWriter, status int, contentType string, value *T) error {
	buffer := borrowBuffer()
	defer returnBuffer(buffer)
	if err := json.MarshalWrite(buffer, value, writing); err != nil {
		return err
	}
	buffer.WriteByte('\n')
	send(w, status, contentType, buffer.Bytes())
	return nil
}

// problem is an error in the form of RFC 9457.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code" doc:"Stable; programs can act on it."`
	Detail string `json:"detail" doc:"The cause and the remedy, for people."`
	Field  string `json:"field,omitzero" doc:"The input at fault."`
}

var statuses = map[webhook.ErrorKind]int{
	webhook.KindInvalid:         http.StatusUnprocessableEntity,
	webhook.KindUnauthenticated: http.StatusUnauthorized,
	webhook.KindForbidden:       http.StatusForbidden,
	webhook.KindNotFound:        http.StatusNotFound,
	webhook.KindConflict:        http.StatusConflict,
	webhook.KindTooLarge:        http.StatusRequestEntityTooLarge,
	webhook.KindRateLimited:     http.StatusTooManyRequests,
	webhook.KindUnavailable:     http.StatusServiceUnavailable,
}

func (s *server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	refusal, known := errors.AsType[*webhook.Error](err)
	if !known {
		if r.Context().Err() == nil {
			s.Log.Error("a request failed", "route", r.Pattern, "error", err)
		}
		sendProblem(w, problem{Status: http.StatusInternalServerError, Code: "internal_error", Detail: "Ulak failed unexpectedly; its log has the cause"})
		return
	}
	p := problem{Status: statuses[refusal.Kind], Code: refusal.Code, Detail: refusal.Detail, Field: refusal.Field}
	if refusal.Code == malformedCode {
		p.Status = http.StatusBadRequest
	}
	if refusal.Kind == webhook.KindUnauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
	}
	sendProblem(w, p)
}

func sendProblem(w http.ResponseWriter, p problem) {
	p.Type, p.Title = "about:blank", http.StatusText(p.Status)
	_ = sendJSON(w, p.Status, problemType, &p) // strings and a number always have a JSON form
}
