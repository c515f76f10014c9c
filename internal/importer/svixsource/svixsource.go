// Package svixsource reads a Svix server's applications, endpoints and event types as records to import.
package svixsource

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/ulak-webhooks/ulak/internal/importer"
)

const requestsAtOnce = 8

// Options says what to read.
type Options struct {
	URL, Token  string
	Application string                             // the id or uid of the only one to read
	Progress    func(done, total int, what string) // total is zero while it is not known
}

// Found is what the server has.
type Found struct {
	Rows     []importer.Row
	Warnings []string
}

// Read makes only GET requests.
func Read(ctx context.Context, o Options) (found Found, err error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: requestsAtOnce}
	defer transport.CloseIdleConnections()
	s := server{o.URL, o.Token, &http.Client{
		Transport: transport, Timeout: time.Minute,
		// The token goes only where the user said.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	applications, err := s.applications(ctx, o)
	if err != nil {
		return found, err
	}
	types, err := list[resource](ctx, s, "/event-type?include_archived=true&with_content=true&",
		func(count int) { o.Progress(count, 0, "event types") })
	if err != nil {
		return found, err
	}
	endpoints, err := s.endpoints(ctx, applications, o)
	if err != nil {
		return found, err
	}

	rows := importer.NewBuilder(importer.Options{})
	add := func(place string, r record) {
		text, _ := json.Marshal(r, json.Deterministic(true)) // it came from JSON
		rows.AddJSON(place, text)
	}
	for _, entry := range types {
		add("event type "+entry.Name, entry.asEventType())
		if len(entry.FeatureFlags) > 1 {
			found.Warnings = append(found.Warnings, fmt.Sprintf("event type %s: it has %d feature flags, and Ulak keeps one; "+
				"a portal token needs %s to see it", entry.Name, len(entry.FeatureFlags), entry.FeatureFlags[0]))
		}
	}
	for _, application := range applications {
		add("application "+application.ID, application.asTenant())
	}
	authUnknown := 0
	for _, e := range endpoints {
		place := "endpoint " + e.ID + " of " + e.TenantID
		if e.refusal != nil {
			rows.Refuse(place, e.refusal)
			continue
		}
		add(place, e.record)
		for _, warning := range e.warnings {
			found.Warnings = append(found.Warnings, place+": "+warning)
		}
		if e.authUnknown {
			authUnknown++
		}
	}
	if authUnknown > 0 {
		found.Warnings = append(found.Warnings,
			fmt.Sprintf("Svix did not let this token see whether %d of the endpoints use OAuth2 or mTLS; "+
				"set oauth2 or tls on those that do", authUnknown))
	}
	found.Rows = rows.Rows()
	return found, nil
}

func (s server) applications(ctx context.Context, o Options) ([]resource, error) {
	if o.Application != "" {
		application, err := get[resource](ctx, s, "/app/"+url.PathEscape(o.Application))
		return []resource{application}, err
	}
	all, err := list[resource](ctx, s, "/app?", func(count int) { o.Progress(count, 0, "applications") })
	if refusedWith(err, http.StatusNotFound) {
		return nil, fmt.Errorf("%w; the address must end just before /api/v1, which for another Ulak is in /svix", err)
	}
	return all, err
}

func endpointsPath(applicationID string) string {
	return "/app/" + url.PathEscape(applicationID) + "/endpoint"
}

func (s server) endpoints(ctx context.Context, applications []resource, o Options) ([]*endpoint, error) {
	each := make([][]*endpoint, len(applications))
	err := inParallel(ctx, len(applications), "applications' endpoints", o, func(ctx context.Context, i int) error {
		listed, err := list[resource](ctx, s, endpointsPath(applications[i].ID)+"?", func(int) {})
		for _, r := range listed {
			each[i] = append(each[i], &endpoint{record: r.asEndpoint(applications[i].ID)})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	all := slices.Concat(each...)
	return all, inParallel(ctx, len(all), "endpoints' settings", o, func(ctx context.Context, i int) error {
		err := s.complete(ctx, all[i])
		if refusedWith(err, http.StatusForbidden, http.StatusNotFound) {
			all[i].refusal, err = err, nil
		}
		return err
	})
}

func inParallel(ctx context.Context, count int, what string, o Options, work func(ctx context.Context, i int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	var (
		mu   sync.Mutex
		done int
	)
	for i := 0; i < count && groupCtx.Err() == nil; i++ {
		group.Go(func() error {
			err := work(groupCtx, i)
			mu.Lock()
			defer mu.Unlock()
			done++
			o.Progress(done, count, what)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}
