package svix

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// query reads a call's parameters, and keeps the first fault.
type query struct {
	url.Values
	err error
}

func (c *call) query() *query {
	if c.URL.RawQuery == "" {
		return &query{}
	}
	return &query{Values: c.URL.Query()}
}

func (q *query) refuse(name, expected string) {
	if q.err == nil {
		q.err = webhook.Invalid("invalid_value", name, "%s must be %s, not %s", name, expected, webhook.Quote(q.Get(name)))
	}
}

func (q *query) text(name string) string {
	if !webhook.IsText(q.Get(name)) {
		q.refuse(name, "UTF-8 text")
	}
	return strings.TrimSpace(q.Get(name))
}

// choice returns the place of the parameter's value among the choices, or -1 if it is absent.
func (q *query) choice(name string, choices ...string) int {
	text := strings.ToLower(q.text(name))
	i := slices.Index(choices, text)
	if i < 0 && text != "" {
		q.refuse(name, "one of "+strings.Join(choices, ", "))
	}
	return i
}

func (q *query) flag(name string, usually bool) bool {
	i := q.choice(name, "false", "true")
	return i == 1 || i < 0 && usually
}

func (q *query) time(name string) time.Time {
	moment, err := readTime(name, q.text(name))
	q.err = cmp.Or(q.err, err)
	return moment
}

// texts takes a list that is joined with commas, as the SDKs send it, or repeated.
func (q *query) texts(name string) (all []string) {
	const most = 250
	for text := range strings.SplitSeq(strings.Join(q.Values[name], ","), ",") {
		text = strings.TrimSpace(text)
		if text != "" {
			all = append(all, text)
		}
	}
	if len(all) > most || !webhook.IsText(strings.Join(all, "")) {
		q.refuse(name, "at most "+strconv.Itoa(most)+" names")
	}
	return all
}

func (q *query) historyFilter() service.HistoryFilter {
	period := service.Period{Since: q.time("after"), Until: q.time("before")}
	if !period.Since.IsZero() {
		period.Since = period.Since.Add(time.Microsecond)
	}
	if !period.Until.IsZero() && period.Until.Before(period.Since) {
		period.Until = period.Since // here that is an empty list, not a mistake
	}
	return service.HistoryFilter{
		Types: q.types("event_types"), Channel: q.text("channel"),
		Tag: q.text("tag"), WithData: q.flag("with_content", true), Period: period,
	}
}

// types reads event types and families of them, as an endpoint subscribes to them.
func (q *query) types(name string) webhook.Subscription {
	patterns := q.texts(name)
	if len(patterns) == 0 {
		return nil
	}
	// The length is not limited, since a type may have been published under a higher limit.
	types, err := webhook.ParseSubscription(patterns, nil, webhook.Limits{EventTypeLength: math.MaxInt})
	if err != nil {
		q.refuse(name, `event types, or families such as "order.*"`)
	}
	return types
}

type list[T any] struct {
	Data         []T     `json:"data"`
	Iterator     *string `json:"iterator"`
	PrevIterator *string `json:"prevIterator"`
	Done         bool    `json:"done"`
}

// The order of a list unless the caller asks for the other.
const (
	ascending  = true
	descending = false
)

// page reads one page. An iterator that starts with a hyphen asks for the page before it, which is in the same order.
func page[T, Out any](q *query, order bool, read func(service.PageRequest) (service.Page[T], error), show func(T) Out) (list[Out], error) {
	cursor, backwards := strings.CutPrefix(q.text("iterator"), "-")
	if i := q.choice("order", "ascending", "descending"); i >= 0 {
		order = i == 0
	}
	request := service.PageRequest{Limit: q.limit(), Cursor: cursor, Ascending: order != backwards}
	if q.err != nil {
		return list[Out]{}, q.err
	}
	found, err := read(request)
	first, last := found.First, cmp.Or(found.Next, found.Last)
	if backwards {
		slices.Reverse(found.Items)
		first, last = last, first
	}
	out := list[Out]{Done: found.Next == "", Iterator: wire.OrNil(last)}
	if first != "" {
		out.PrevIterator = new("-" + first)
	}
	for _, item := range found.Items {
		out.Data = append(out.Data, show(item))
	}
	return out, err
}

// limit returns zero if none is given.
func (q *query) limit() int {
	text := q.text("limit")
	limit, err := strconv.Atoi(text)
	if text != "" && (err != nil || limit < 1) {
		q.refuse("limit", "a whole number from 1")
	}
	return limit
}
