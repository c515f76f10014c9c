package demo

import (
	"encoding/json"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

const (
	failEvery   = 3
	largestBody = 2 << 20
)

// arrival is a request, and what the receiver made of it.
type arrival struct {
	header    http.Header
	body      []byte
	eventID   string
	eventType string
	refusal   error // of the signature
	status    int
}

// receiver plays the customer's server.
type receiver struct {
	profile  *profile.Profile
	secret   string
	arrivals chan arrival
	verified atomic.Int64
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	a := r.judge(request)
	select {
	case r.arrivals <- a:
		w.WriteHeader(a.status)
	case <-request.Context().Done():
	}
}

func (r *receiver) judge(request *http.Request) arrival {
	body, err := io.ReadAll(io.LimitReader(request.Body, largestBody))
	if err == nil {
		err = r.profile.Verify(request.Header, body, []string{r.secret}, time.Now(), 5*time.Minute)
	}
	var envelope struct{ Type string }
	if err == nil {
		err = json.Unmarshal(body, &envelope)
	}
	if err != nil {
		return arrival{refusal: err, status: http.StatusUnauthorized}
	}
	status := http.StatusOK
	if r.verified.Add(1)%failEvery == 0 {
		status = http.StatusServiceUnavailable
	}
	return arrival{header: request.Header, body: body, eventID: request.Header.Get("webhook-id"), eventType: envelope.Type, status: status}
}
