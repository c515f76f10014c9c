package api

import (
	"net/http"

	"github.com/ulak-webhooks/ulak/internal/jsonhttp"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"
)

// problem is an error in the form of RFC 9457.
type problem struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code" doc:"Stable; programs can act on it."`
	Detail string `json:"detail" doc:"The cause and the remedy, for people."`
	Field  string `json:"field,omitzero" doc:"The input at fault."`
}

func (s *server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	status, refusal := jsonhttp.Refusal(w, r, err, s.Log)
	sendProblem(w, problem{Status: status, Code: refusal.Code, Detail: refusal.Detail, Field: refusal.Field})
}

func sendProblem(w http.ResponseWriter, p problem) {
	p.Type, p.Title = "about:blank", http.StatusText(p.Status)
	_ = jsonhttp.Send(w, p.Status, problemType, &p) // strings and a number always have a JSON form
}
