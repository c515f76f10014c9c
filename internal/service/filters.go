package service

import (
	"context"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/filter"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// How many events a filter is tried on.
const (
	defaultTrials = 20
	mostTrials    = 100
)

// checkFilter tidies an expression. An empty one is no filter.
func checkFilter(expression string) (_ string, err error) {
	expression = strings.TrimSpace(strings.ReplaceAll(expression, "\r\n", "\n"))
	if expression != "" {
		_, err = filter.Compile(expression)
	}
	return expression, err
}

// Trial is what a filter makes of one event. With an Error, the event would be delivered.
type Trial struct {
	Event     *webhook.Event // without its data
	Delivered bool
	Error     string
}

// TryFilter evaluates an expression on the tenant's latest events, optionally those of one type. It changes nothing.
// Events that have no data, such as blocked ones, are left out.
func (r Reader) TryFilter(ctx context.Context, expression, eventType string, limit *int) ([]Trial, error) {
	if limit == nil {
		limit = new(defaultTrials)
	}
	if *limit < 1 || *limit > mostTrials {
		return nil, webhook.Invalid("invalid_value", "limit", "limit must be from 1 to %d", mostTrials)
	}
	expression = strings.TrimSpace(expression)
	if expression == "" {
		return nil, webhook.Invalid("missing_filter", "filter", "filter is empty; give an expression, such as data.total > 100")
	}
	compiled, err := filter.Compile(expression)
	if err != nil {
		return nil, err
	}
	recent, err := r.Events(ctx, HistoryFilter{Types: []string{strings.TrimSpace(eventType)}}, PageRequest{Limit: *limit})
	if err != nil {
		return nil, err
	}
	var trials []Trial
	for _, event := range recent.Items {
		whole := *event
		whole.Data, err = r.service.store.EventData(ctx, event)
		if err != nil {
			return nil, err
		} else if whole.Data == nil {
			continue
		}
		verdict := compiled.Judge(&filter.Input{Event: &whole}, &filter.Budget{})
		trial := Trial{Event: event, Delivered: !verdict.Drops}
		if verdict.Err != nil {
			trial.Error = strings.ToValidUTF8(verdict.Err.Error(), "?")
		}
		trials = append(trials, trial)
	}
	return trials, nil
}
