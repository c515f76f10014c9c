package portal

import (
	"net/url"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type tenantBacklogRow struct {
	webhook.TenantBacklog
	Endpoints, Replay string // addresses
}

type endpointBacklogRow struct {
	webhook.EndpointBacklog
	Address string
	Failure string // empty unless its last attempt failed
	Replay  string
}

func (c *session) tenantBacklogRows(troubles service.Troubles, request service.PageRequest) (consoleList[named[tenantBacklogRow]], error) {
	page, err := troubles.ByTenant(request)
	if err != nil {
		return consoleList[named[tenantBacklogRow]]{}, err
	}
	var rows []tenantBacklogRow
	for _, tenant := range page.Items {
		where := url.Values{"tenant": {tenant.TenantID}}
		rows = append(rows, tenantBacklogRow{tenant, c.frame.Base + "/endpoint-backlog?" + where.Encode(), c.replayAddress(where)})
	}
	shown, err := withTenantNames(c, rows, func(row tenantBacklogRow) string { return row.TenantID })
	return listOf(c, shown, page.Next), err
}

func listTenantBacklogs(c *session) error {
	troubles, err := c.troubles()
	if err != nil {
		return err
	}
	list, err := c.tenantBacklogRows(troubles, c.page())
	if err != nil {
		return err
	}
	return render(c.exchange, "backlog", "console_backlog", list)
}

type endpointBacklogPage struct {
	consoleList[named[endpointBacklogRow]]
	Only string // what the list is narrowed to
}

func listEndpointBacklogs(c *session) error {
	filter := service.TroubleFilter{
		TenantID: c.query.Get("tenant"), Host: c.query.Get("host"), Kind: webhook.EndpointKind(c.query.Get("kind")),
	}
	troubles, err := c.troubles()
	if err != nil {
		return err
	}
	page, err := troubles.ByEndpoint(filter, c.page())
	if err != nil {
		return err
	}
	var rows []endpointBacklogRow
	for _, endpoint := range page.Items {
		rows = append(rows, c.endpointBacklogRow(endpoint))
	}
	shown, err := withTenantNames(c, rows, func(row endpointBacklogRow) string { return row.TenantID })
	if err != nil {
		return err
	}
	only := filter.TenantID
	if filter.Host != "" || filter.Kind != "" {
		only = strings.TrimSpace(only + " " + c.placeName(filter.Host, filter.Kind))
	}
	return render(c.exchange, "backlog", "console_endpoint_backlog", endpointBacklogPage{listOf(c, shown, page.Next), only})
}

func (c *session) endpointBacklogRow(e webhook.EndpointBacklog) endpointBacklogRow {
	row := endpointBacklogRow{
		EndpointBacklog: e,
		Address:         c.address(&webhook.Endpoint{ID: e.ID, Kind: e.Kind, EndpointSettings: webhook.EndpointSettings{URL: e.URL}}),
		Replay:          c.replayAddress(url.Values{"tenant": {e.TenantID}, "endpoints": {e.ID}}),
	}
	if !e.FailingSince.IsZero() {
		row.Failure = c.causeLabel(e.Cause)
	}
	return row
}
