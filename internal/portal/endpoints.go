package portal

import (
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func (s *server) addEndpointPages() {
	s.page("", listEndpoints)
	s.page("/endpoints", listEndpoints)
	s.page("/endpoints/{id}", func(v *visit) error { return showEndpoint(v, v.r.PathValue("id"), outcome{}) })
	// Not below /endpoints, where any word can be an id.
	s.page("/new-endpoint", asManager(showNewEndpointForm))
	s.action("/new-endpoint", createEndpoint)
	s.page("/endpoints/{id}/edit", asManager(showEditForm))
	s.action("/endpoints/{id}/edit", updateEndpoint)
}

func endpointPath(id string) string { return "/endpoints/" + id }

type endpointList struct {
	Rows []endpointRow
	Next string
}

type endpointRow struct {
	*webhook.Endpoint
	Day            service.Statistics
	HasDeadLetters bool
	KindIsOff      bool
}

// ShownEvents are as many of the subscription's entries as a row has room for.
func (e endpointRow) ShownEvents() []string { return e.Events[:min(len(e.Events), 2)] }

// MoreEvents counts the others.
func (e endpointRow) MoreEvents() int { return len(e.Events) - len(e.ShownEvents()) }

// ErrorRate is the share of the day's attempts that failed.
func (e endpointRow) ErrorRate() float64 {
	return float64(e.Day.Total.Failures) / float64(max(e.Day.Total.Attempts(), 1))
}

func listEndpoints(v *visit) error {
	page, err := v.reader.Endpoints(v.ctx, "", service.PageRequest{Cursor: v.query.Get("cursor")})
	if err != nil {
		return err
	}
	days, err := v.reader.Summaries(v.ctx, page.Items)
	if err != nil {
		return err
	}
	if len(v.server.Service.DestinationKinds()) > 0 {
		v.locale = v.forDestinations
	}
	list := endpointList{Next: v.nextPage(page.Next)}
	for i, endpoint := range page.Items {
		failed := service.HistoryFilter{Endpoint: endpoint.Key, Status: webhook.DeliveryFailed}
		dead, err := v.reader.Deliveries(v.ctx, failed, service.PageRequest{Limit: 1})
		if err != nil {
			return err
		}
		_, isOn := v.server.Service.DestinationKind(endpoint.Kind)
		list.Rows = append(list.Rows, endpointRow{endpoint, days[i], len(dead.Items) > 0, endpoint.IsDestination() && !isOn})
	}
	return render(v.exchange, "endpoints", "endpoints", list)
}
