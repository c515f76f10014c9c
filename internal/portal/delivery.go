package portal

import (
	"net/http"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type deliveryPage struct {
	deliveryRow
	Endpoint *webhook.Endpoint // nil if it has been deleted
	Timeline []*attemptView    // newest first
	Request  service.Request
}

func showDelivery(v *visit, refused error) error {
	delivery, err := v.reader.Delivery(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	page := deliveryPage{deliveryRow: v.deliveryRow(delivery, "")}
	switch endpoint, err := v.reader.Endpoint(v.ctx, delivery.EndpointID); {
	case err == nil && endpoint.Key == delivery.Ref.Endpoint:
		page.Endpoint = endpoint
	case err != nil && webhook.KindOf(err) != webhook.KindNotFound:
		return err
	}
	for i := range slices.Backward(delivery.Attempts) {
		attempt := v.attemptView(&delivery.Attempts[i])
		attempt.Number = i + 1
		page.Timeline = append(page.Timeline, attempt)
	}
	if !v.isRefresh() {
		if page.Request, err = v.reader.Request(v.ctx, delivery); err != nil {
			return err
		}
	}
	status := http.StatusOK
	if refused != nil {
		explained := v.explain(refused)
		status, v.frame.Problem, v.frame.Address = explained.Status, explained.Text, page.Path
	}
	return renderStatus(v.exchange, status, "deliveries", "delivery", page)
}

func retryDelivery(v *visit, m service.Manager) error {
	delivery, err := m.Retry(v.ctx, v.r.PathValue("id"))
	if err != nil {
		return showDelivery(v, err)
	}
	return v.redirect("/deliveries/"+delivery.Ref.ID(), "retried")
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
	v.w.Header().Set("Content-Disposition", `attachment; filename="`+delivery.Ref.ID()+`.json"`)
	_, _ = v.w.Write(request.Body) // a browser that has left cannot be told
	return nil
}
