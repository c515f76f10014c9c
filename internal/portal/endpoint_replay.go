package portal

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func (s *server) addReplayRoutes() {
	s.page(endpointPath("{id}")+"/replay", askAboutEndpointReplay)
	s.endpointAction("/replay", startReplay)
	s.endpointAction("/stop-replay", func(v *visit, m service.Manager, id string) error {
		if err := m.CancelReplay(v.ctx, v.r.PostForm.Get("replay")); err != nil {
			return err
		}
		return v.redirect(endpointPath(id), "")
	})
}

func readEndpointReplay(form url.Values, endpointID string) (webhook.ReplaySelection, error) {
	period, err := readPeriod(form)
	return webhook.ReplaySelection{
		Which: webhook.ReplayScope(form.Get("which")), Since: period.Since, Until: period.Until, EndpointIDs: []string{endpointID},
	}, err
}

// endpointReplayPage says what a replay would send, and asks.
type endpointReplayPage struct {
	webhook.ReplayCount
	Endpoint  *webhook.Endpoint
	Selection webhook.ReplaySelection
	Path      string

	// The period that was counted, so that "the last hour" does not move while the page is read.
	Since, Until string
}

func askAboutEndpointReplay(v *visit) error {
	id := v.r.PathValue("id")
	endpoint, err := v.reader.Endpoint(v.ctx, id)
	if err != nil {
		return err
	}
	v.speakOf(endpoint.Kind)
	page := endpointReplayPage{Endpoint: endpoint, Path: v.frame.Base + endpointPath(id)}
	page.Selection, err = readEndpointReplay(v.query, id)
	if err == nil {
		page.ReplayCount, err = v.reader.CountReplay(v.ctx, page.Selection)
	}
	if webhook.KindOf(err) != 0 {
		refused := v.explain(err)
		v.frame.Problem = refused.Text
		return showEndpoint(v, id, outcome{status: refused.Status})
	}
	if err != nil {
		return err
	}
	page.Since = exactTime(page.Selection.Since)
	page.Until = exactTime(page.Selection.Until)
	return render(v.exchange, "endpoints", "endpoint_replay", page)
}

func exactTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func startReplay(v *visit, m service.Manager, id string) error {
	selection, err := readEndpointReplay(v.r.PostForm, id)
	if err != nil {
		return err
	}
	repeat, err := v.once(func(ctx context.Context) error {
		_, err := m.CreateReplay(ctx, selection)
		return err
	})
	if err != nil {
		return err
	}
	if repeat {
		return v.redirect(endpointPath(id), "sentAlready")
	}
	return v.redirect(endpointPath(id), "")
}

// IsRecovered reports whether nothing stands against sending to the endpoint.
func (p endpointPage) IsRecovered() bool {
	return p.Status == webhook.EndpointActive && p.Health.ConsecutiveFailures == 0
}

// addReplays gives the page the endpoint's replays and, if its receiver seems to work, the dead letters to offer.
func (p *endpointPage) addReplays(v *visit) (err error) {
	p.Replays, err = v.reader.RecentReplays(v.ctx, p.Endpoint)
	works := p.IsRecovered() || p.Test != nil && p.Test.Succeeded()
	if err != nil || !works || !v.frame.CanSend || slices.ContainsFunc(p.Replays, webhook.Replay.IsSending) {
		return err
	}
	count, err := v.reader.CountReplay(v.ctx, webhook.ReplaySelection{EndpointIDs: []string{p.ID}})
	p.DeadLetters = count.Total - count.HeldCount
	return err
}
