package receiver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
)

var errIncompleteBody = errors.New("the body did not arrive whole")

type eventKey struct{}

// Middleware passes verified requests to next, which can read the body as usual or call [EventFrom]. It answers
// the others with 400, 401 or 413 and the reason.
func (r *Receiver) Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		event, err := r.read(w, request)
		if err != nil {
			r.refuse(w, request, err)
			return
		}
		request = request.WithContext(context.WithValue(request.Context(), eventKey{}, event))
		request.Body = io.NopCloser(bytes.NewReader(event.Body))
		next.ServeHTTP(w, request)
	})
}

// EventFrom returns the event of a request that has passed [Receiver.Middleware], given the request's context.
func EventFrom(ctx context.Context) (Event, bool) {
	event, ok := ctx.Value(eventKey{}).(Event)
	return event, ok
}

// Handler gives verified events to handle. It answers 204, or 500 if handle fails, so that the sender tries again.
// That error is logged and not sent.
func (r *Receiver) Handler(handle HandlerFunc) http.Handler {
	return r.Middleware(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		event, _ := EventFrom(request.Context())
		if r.handled(request.Context(), handle, event) {
			w.WriteHeader(http.StatusNoContent)
		} else {
			http.Error(w, "the event was not handled; send it again", http.StatusInternalServerError)
		}
	}))
}

func (r *Receiver) handled(ctx context.Context, handle HandlerFunc, event Event) bool {
	err := handle.call(ctx, event)
	if err != nil {
		r.log.ErrorContext(ctx, "a webhook's handler failed", "event", event.Key, "error", err)
	}
	return err == nil
}

func (r *Receiver) read(w http.ResponseWriter, request *http.Request) (Event, error) {
	if request.ContentLength > r.maxBodyBytes {
		return Event{}, r.tooLarge()
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, r.maxBodyBytes))
	if _, past := errors.AsType[*http.MaxBytesError](err); past {
		return Event{}, r.tooLarge()
	}
	if err != nil {
		return Event{}, fmt.Errorf("%w: %w", errIncompleteBody, err)
	}
	return r.Verify(request.Header, body)
}

func (r *Receiver) refuse(w http.ResponseWriter, request *http.Request, reason error) {
	if r.onRefusal != nil {
		r.onRefusal(request, reason)
	} else {
		r.log.WarnContext(request.Context(), "a webhook was refused", "reason", reason)
	}
	switch {
	case errors.Is(reason, errIncompleteBody):
		// Senders that give up on other 4xx answers retry this one. The cause may name internal addresses.
		http.Error(w, errIncompleteBody.Error(), http.StatusRequestTimeout)
	case errors.Is(reason, ErrBodyTooLarge):
		http.Error(w, reason.Error(), http.StatusRequestEntityTooLarge)
	case errors.Is(reason, ErrMismatch), errors.Is(reason, ErrStaleTimestamp):
		http.Error(w, reason.Error(), http.StatusUnauthorized)
	default:
		http.Error(w, reason.Error(), http.StatusBadRequest)
	}
}
