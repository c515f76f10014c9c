package portal

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type deliveryPage struct {
	deliveryRow
	requestView
	Endpoint *webhook.Endpoint // nil if it has been deleted
	Timeline []*attemptView    // newest first
	Why      explanation
	Retrying bool // an extra attempt has been asked for, and has not ended
}

// Method is that of every attempt, or empty if a script may have chosen another: an attempt's record does not have it.
func (p deliveryPage) Method() string {
	if p.Endpoint == nil || p.Endpoint.IsDestination() || !p.Endpoint.Transformation.ChangedAt.IsZero() {
		return ""
	}
	return http.MethodPost
}

func showDelivery(v *visit, refused error) error {
	// In this order, a retry that has just ended is among the attempts.
	retrying, err := v.reader.RetryRequested(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	delivery, err := v.reader.Delivery(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	page := deliveryPage{Retrying: retrying}
	switch endpoint, err := v.reader.Endpoint(v.ctx, delivery.EndpointID); {
	case err == nil && endpoint.Key == delivery.Ref.Endpoint:
		page.Endpoint = endpoint
		v.speakOf(endpoint.Kind)
	case err != nil && webhook.KindOf(err) != webhook.KindNotFound:
		return err
	}
	page.deliveryRow = v.deliveryRow(delivery, "")
	page.Why = v.explainDelivery(v.frame.Base, delivery)
	for i := range slices.Backward(delivery.Attempts) {
		attempt := v.attemptView(&delivery.Attempts[i])
		attempt.Number = i + 1
		page.Timeline = append(page.Timeline, attempt)
	}
	if !v.isRefresh() {
		page.requestView, err = v.requestView(delivery, page.Endpoint)
		if err != nil {
			return err
		}
	}
	v.frame.State = fmt.Sprint(delivery.Status, delivery.AttemptCount, retrying)
	if page.Endpoint != nil {
		v.frame.State += " " + string(page.Endpoint.Status)
	}
	status := http.StatusOK
	if refused != nil {
		explained := v.explain(refused)
		status, v.frame.Problem, v.frame.Address = explained.Status, explained.Text, page.Path+page.ListQuery
	}
	return renderStatus(v.exchange, status, "deliveries", "delivery", page)
}

// retryDelivery sends nothing if the page that asks has been overtaken, since the receiver would get the event twice.
func retryDelivery(v *visit, m service.Manager) error {
	delivery, err := m.Delivery(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	path := "/deliveries/" + delivery.ID() + listQuery(v.query)
	shown := webhook.DeliveryStatus(v.r.PostForm.Get("shown"))
	repeat, err := v.once(func(ctx context.Context) error { return m.RetryAsShown(ctx, delivery.ID(), shown) })
	switch {
	case errors.Is(err, webhook.ErrSucceededMeanwhile):
		return v.redirect(path, "succeededMeanwhile")
	case err != nil && !errors.Is(err, webhook.ErrRetryUnderWay):
		return showDelivery(v, err)
	case repeat:
		return v.redirect(path, "sentAlready")
	}
	return v.redirect(path, "")
}

// downloadBody gives the very bytes that were signed; the page shows them indented.
func downloadBody(v *visit) error {
	delivery, err := v.reader.Delivery(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	request, err := v.reader.Request(v.ctx, delivery)
	if err != nil {
		return err
	}
	if request.Body == nil {
		return errNoPage
	}
	v.w.Header().Set("Content-Type", "application/octet-stream")
	v.w.Header().Set("Content-Disposition", `attachment; filename="`+delivery.ID()+`.json"`)
	_, _ = v.w.Write(request.Body) // a browser that has left cannot be told
	return nil
}
