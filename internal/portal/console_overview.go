package portal

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	overviewCards  = 3
	overviewRows   = 5
	overviewCounts = 100
)

type overview struct {
	hostCards
	FirstSteps *firstSteps
	Tenants    []named[tenantBacklogRow]

	Backlog       webhook.Backlog
	Waited        time.Duration
	FailingCount  int
	Undelivered   webhook.Undelivered
	SetAsideCount roughCount
	OutboxProblem string
}

// roughCount is how many rows a page has, and whether the list goes on.
type roughCount struct {
	Size int
	More bool
}

// firstSteps is shown until there is a delivery.
type firstSteps struct{ HasEndpoint bool }

func showOverview(c *session) (err error) {
	var o overview
	o.Backlog, err = c.support.Backlog(c.ctx)
	if err != nil {
		return err
	}
	o.Waited = max(time.Since(o.Backlog.Oldest), 0).Round(time.Second)

	troubles, err := c.troubles()
	if err != nil {
		return err
	}
	o.FailingCount, o.Undelivered = troubles.Total()
	o.hostCards, err = c.hostCards(troubles, overviewCards)
	if err != nil {
		return err
	}
	tenants, err := c.tenantBacklogRows(troubles, service.PageRequest{Limit: overviewRows})
	if err != nil {
		return err
	}
	o.Tenants = tenants.Rows
	if len(troubles) == 0 {
		o.FirstSteps, err = c.firstSteps()
		if err != nil {
			return err
		}
	}

	// An outbox is in the application's database, whose outage must not hide the rest.
	setAside, err := c.support.SetAsideRows(c.ctx, "", service.PageRequest{Limit: overviewCounts})
	o.SetAsideCount = roughCount{len(setAside.Items), setAside.Next != ""}
	if err != nil {
		o.OutboxProblem = c.text("console.outboxUnreadable")
	}
	return render(c.exchange, "overview", "console_overview", o)
}

func (c *session) firstSteps() (*firstSteps, error) {
	one := service.PageRequest{Limit: 1}
	deliveries, err := c.support.Deliveries(c.ctx, service.HistoryFilter{}, one)
	if err != nil || len(deliveries.Items) > 0 {
		return nil, err
	}
	endpoints, err := c.support.Endpoints(c.ctx, "", "", one)
	return &firstSteps{HasEndpoint: len(endpoints.Items) > 0}, err
}
