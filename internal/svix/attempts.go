package svix

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// Svix's numbers for the status of a delivery or an attempt.
const (
	statusSuccess = iota
	statusPending // with no attempt yet
	statusFail
	statusSending // pending after a failed attempt
	statusCanceled
)

var statusTexts = []string{"success", "pending", "fail", "sending", "canceled"}

// knowsCanceled reports whether the caller can read status 4. To any other, a canceled delivery has failed.
func (q *query) knowsCanceled() bool { return q.flag("expanded_statuses", false) }

// deliveryFilter is historyFilter with a status.
func (q *query) deliveryFilter() service.HistoryFilter {
	filter := q.historyFilter()
	filter.OrCanceled = !q.knowsCanceled()
	switch number := q.choice("status", "0", "1", "2", "3", "4"); number {
	case statusSuccess:
		filter.Status = webhook.DeliverySucceeded
	case statusPending, statusSending:
		filter.Status = webhook.DeliveryPending
		filter.Retrying = new(number == statusSending)
	case statusFail:
		filter.Status = webhook.DeliveryFailed
	case statusCanceled:
		filter.Status = webhook.DeliveryCanceled
	}
	return filter
}

type status struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
}

func showStatus(number int) status { return status{number, statusTexts[number]} }

func showDeliveryStatus(d *webhook.Delivery, retrying, knowsCanceled bool) status {
	switch {
	case d.Status == webhook.DeliverySucceeded:
		return showStatus(statusSuccess)
	case d.Status == webhook.DeliveryCanceled && knowsCanceled:
		return showStatus(statusCanceled)
	case d.Status != webhook.DeliveryPending:
		return showStatus(statusFail)
	case retrying:
		return showStatus(statusSending)
	}
	return showStatus(statusPending)
}

type attempt struct {
	ID         string `json:"id"`
	MsgID      string `json:"msgId"`
	EndpointID string `json:"endpointId"`
	URL        string `json:"url"`
	status
	TriggerType        int       `json:"triggerType"`
	Timestamp          time.Time `json:"timestamp"`
	Response           string    `json:"response"`
	ResponseStatusCode int       `json:"responseStatusCode"`
	ResponseDurationMs int64     `json:"responseDurationMs"`
	Msg                *message  `json:"msg,omitzero"`
}

func showAttempt(a service.Attempt, withContent bool) attempt {
	shown := attempt{
		ID: a.ID, MsgID: a.EventID, EndpointID: a.EndpointID, URL: a.URL, status: showStatus(statusSuccess),
		Timestamp: a.StartedAt, Response: strings.ToValidUTF8(string(a.Response),
			"\uFFFD"), ResponseStatusCode: a.ShownStatus(), ResponseDurationMs: a.Duration.Milliseconds(),
	}
	if a.Failure != "" {
		shown.status = showStatus(statusFail)
	}
	if a.Manual {
		shown.TriggerType = 1
	}
	if !withContent {
		shown.Response = "{}"
	} else if a.ShownStatus() == 0 {
		shown.Response = a.Error
	}
	return shown
}

type endpointMessage struct {
	message
	status
	NextAttempt *time.Time `json:"nextAttempt"`
}

type messageEndpoint struct {
	endpoint
	status
	NextAttempt *time.Time `json:"nextAttempt"`
}

func (s *server) addAttemptRoutes() {
	add(s, "GET "+appPath+"/attempt/endpoint/{endpoint}", http.StatusOK, asReader, listAttempts)
	add(s, "GET "+appPath+"/attempt/msg/{msg}", http.StatusOK, asReader, listAttempts)
	add(s, "GET "+endpointPath+"/msg", http.StatusOK, asReader, listAttemptedMessages)
	add(s, "GET "+messagePath+"/endpoint", http.StatusOK, asReader, listDestinations)
	add(s, "GET "+messagePath+"/attempt/{attempt}", http.StatusOK, asReader,
		func(ctx context.Context, r service.Reader, c *call, _ *none) (attempt, error) {
			found, err := r.Attempt(ctx, c.PathValue("msg"), c.PathValue("attempt"))
			return showAttempt(found, true), err
		})
	add(s, "DELETE "+messagePath+"/attempt/{attempt}/content", http.StatusNoContent, asEraser,
		func(ctx context.Context, e service.Eraser, c *call, _ *none) (none, error) {
			return none{}, e.EraseResponse(ctx, c.PathValue("msg"), c.PathValue("attempt"))
		})
	add(s, "POST "+messagePath+"/endpoint/{endpoint}/resend", http.StatusAccepted, asManager, repeatable(resend))
}

func resend(ctx context.Context, m service.Manager, c *call, _ *none) (none, error) {
	event, _, err := m.EventNamed(ctx, c.PathValue("msg"))
	if err != nil {
		return none{}, err
	}
	endpoint, err := findEndpoint(ctx, m.Reader, c.PathValue("endpoint"))
	if err != nil {
		return none{}, err
	}
	if event.Erased {
		return none{}, webhook.Errorf(webhook.KindConflict, "event_erased",
			"the message's payload has been expunged, so it cannot be sent; create it again")
	}
	_, err = m.Retry(ctx, event.DeliveryID(endpoint.Key))
	return none{}, err
}

// narrow limits a filter to the named message and endpoint, where they are given.
func narrow(ctx context.Context, r service.Reader, filter *service.HistoryFilter, messageName, endpointName string) error {
	if endpointName != "" {
		endpoint, err := findEndpoint(ctx, r, endpointName)
		if err != nil {
			return err
		}
		filter.Endpoint = endpoint.Key
	}
	if messageName != "" {
		event, _, err := r.EventNamed(ctx, messageName)
		if err != nil {
			return err
		}
		filter.EventID = event.ID
	}
	return nil
}

func listAttempts(ctx context.Context, r service.Reader, c *call, _ *none) (list[attempt], error) {
	q := c.query()
	filter := q.deliveryFilter()
	if class := q.choice("status_code_class", "0", "100", "200", "300", "400", "500"); class >= 0 {
		filter.StatusClass = &class
	}
	endpointName, withMessage := c.PathValue("endpoint"), q.flag("with_msg", false)
	if endpointName == "" {
		endpointName = q.text("endpoint_id")
	}
	found, err := page(q, descending, func(request service.PageRequest) (service.Page[service.Attempt], error) {
		if err := narrow(ctx, r, &filter, c.PathValue("msg"), endpointName); err != nil {
			return service.Page[service.Attempt]{}, err
		}
		return r.Attempts(ctx, filter, request)
	}, func(a service.Attempt) attempt { return showAttempt(a, filter.WithData) })
	if err == nil && withMessage {
		err = addMessages(ctx, r, found.Data, filter.WithData)
	}
	return found, err
}

func addMessages(ctx context.Context, r service.Reader, attempts []attempt, withContent bool) error {
	var latest *message
	for i := range attempts {
		if latest == nil || latest.ID != attempts[i].MsgID {
			event, _, err := r.Event(ctx, attempts[i].MsgID)
			if err != nil {
				return err
			}
			latest = new(showMessage(event, withContent))
		}
		attempts[i].Msg = latest
	}
	return nil
}

func listAttemptedMessages(ctx context.Context, r service.Reader, c *call, _ *none) (list[endpointMessage], error) {
	q := c.query()
	filter := q.deliveryFilter()
	return page(q, descending, func(request service.PageRequest) (service.Page[service.EventDelivery], error) {
		if err := narrow(ctx, r, &filter, "", c.PathValue("endpoint")); err != nil {
			return service.Page[service.EventDelivery]{}, err
		}
		return r.EventDeliveries(ctx, filter, request)
	}, func(sent service.EventDelivery) endpointMessage {
		shown := showMessage(sent.Event, filter.WithData)
		return endpointMessage{shown, showDeliveryStatus(sent.Delivery, sent.Retrying, q.knowsCanceled()), wire.OrNil(sent.NextAttemptAt)}
	})
}

func listDestinations(ctx context.Context, r service.Reader, c *call, _ *none) (list[messageEndpoint], error) {
	return page(c.query(), ascending, func(request service.PageRequest) (service.Page[service.Recipient], error) {
		return r.Recipients(ctx, c.PathValue("msg"), request)
	}, func(d service.Recipient) messageEndpoint {
		status := showDeliveryStatus(d.Delivery, d.Delivery.AttemptCount > 0, false)
		return messageEndpoint{showEndpoint(d.Endpoint), status, wire.OrNil(d.Delivery.NextAttemptAt)}
	})
}
