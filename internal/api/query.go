package api

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// parameter is a query parameter or a header.
type parameter struct{ name, doc string }

var (
	paging = []parameter{
		{"limit", "Rows in the page: 50 unless set, and at most 250."},
		{"cursor", "The nextCursor of the page before."},
	}
	eventFilters = []parameter{
		{"type", "An event type, or a family such as order.*."},
		{"tag", "One of the event's tags."},
		{"since", "Only events that Ulak accepted at or after this RFC 3339 time."},
		{"until", "Only events that Ulak accepted before this RFC 3339 time."},
	}
	tenantFilter = []parameter{{"tenantId", "Only this tenant."}}
)

// query is a checked query string.
type query struct {
	values map[string]string
	page   service.PageRequest
	period service.Period

	scheduled *bool
}

// readQuery refuses a parameter that the route does not have, since a mistyped filter would show everything.
func readQuery(raw string, known []parameter) (q query, err error) {
	if raw == "" {
		return q, nil
	}
	given, err := url.ParseQuery(raw)
	if err != nil {
		return q, webhook.Invalid("invalid_query", "", "the query string cannot be read (%s); percent-encode its values",
			webhook.Quote(err.Error()))
	}
	q.values = map[string]string{}
	for name, values := range given {
		switch {
		case !slices.ContainsFunc(known, func(p parameter) bool { return p.name == name }):
			return q, unknownParameter(name, known)
		case len(values) > 1:
			return q, webhook.Invalid("invalid_query", name, "%s is given %d times; give it once", name, len(values))
		case !webhook.IsText(values[0]):
			return q, webhook.Invalid("invalid_text", name, "%s must be UTF-8 text without NUL characters", name)
		}
		q.values[name] = strings.TrimSpace(values[0])
	}
	// Any other empty filter is no filter, but an unset variable must not show every tenant's rows.
	if given.Has("tenantId") {
		q.values["tenantId"] = keepingPlus(raw, "tenantId") // an id can hold a plus, and no space
		if err := webhook.CheckTenantID(q.values["tenantId"]); err != nil {
			return q, err
		}
	}
	q.page.Cursor = q.values["cursor"]
	if q.values["limit"] != "" {
		q.page.Limit, err = strconv.Atoi(q.values["limit"])
		if err != nil || q.page.Limit < 1 || q.page.Limit > service.LargestPageSize {
			return q, webhook.Invalid("invalid_value", "limit", "limit must be a whole number from 1 to %d, not %s",
				service.LargestPageSize, webhook.Quote(q.values["limit"]))
		}
	}
	if text := q.values["scheduled"]; text != "" {
		scheduled, err := strconv.ParseBool(strings.ToLower(text))
		if err != nil {
			return q, webhook.Invalid("invalid_value", "scheduled", "scheduled must be true or false, not %s", webhook.Quote(text))
		}
		q.scheduled = &scheduled
	}
	q.period.Since, err = q.time("since")
	if err != nil {
		return q, err
	}
	q.period.Until, err = q.time("until")
	return q, err
}

// keepingPlus reads a parameter of a valid query string as if each plus had been percent-encoded.
func keepingPlus(raw, name string) string {
	given, _ := url.ParseQuery(strings.ReplaceAll(raw, "+", "%2B"))
	return strings.TrimSpace(given.Get(name))
}

// spellings returns what a parameter says, and what its writer may have meant: a plus is a space in a query string, but
// people paste mail addresses and telephone numbers there as they are.
func (r *request) spellings(name string) []string {
	return slices.Compact([]string{r.values[name], keepingPlus(r.URL.RawQuery, name)})
}

func unknownParameter(name string, known []parameter) error {
	names := make([]string, len(known))
	for i, p := range known {
		names[i] = p.name
	}
	remedy := "this route takes none"
	if len(names) > 0 {
		remedy = "use " + strings.Join(names, ", ")
	}
	return webhook.Invalid("unknown_parameter", "", "there is no query parameter %s; %s", webhook.Quote(name), remedy)
}

func (q query) time(name string) (time.Time, error) {
	if q.values[name] == "" {
		return time.Time{}, nil
	}
	moment, err := webhook.ParseTime(q.values[name])
	if err != nil {
		return moment, webhook.Invalid("invalid_time", name, "%s: %v", name, err)
	}
	return moment, nil
}

func (q query) eventFilter() service.HistoryFilter {
	return service.HistoryFilter{
		TenantID: q.values["tenantId"], Types: []string{q.values["type"]}, Tag: q.values["tag"], Period: q.period, Scheduled: q.scheduled,
	}
}
