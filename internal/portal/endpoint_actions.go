package portal

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func (s *server) addEndpointActions() {
	s.endpointAction("/test", sendTest)
	s.endpointAction("/rotate", rotateSecret)
	s.endpointAction("/replay", startReplay)
	s.endpointAction("/pause", setStatus(webhook.EndpointPaused, ""))
	s.endpointAction("/resume", setStatus(webhook.EndpointActive, "resumed"))
	s.endpointAction("/end-overlap", func(v *visit, m service.Manager, id string) error {
		if err := m.EndOverlap(v.ctx, id); err != nil {
			return err
		}
		return v.redirect(endpointPath(id), "overlapEnded")
	})
	s.endpointAction("/stop-replay", func(v *visit, m service.Manager, id string) error {
		if err := m.CancelReplay(v.ctx, v.r.PostForm.Get("replay")); err != nil {
			return err
		}
		return v.redirect(endpointPath(id), "")
	})
	s.endpointAction("/delete", func(v *visit, m service.Manager, id string) error {
		if err := m.DeleteEndpoint(v.ctx, id); err != nil {
			return err
		}
		return v.redirect("", "endpointDeleted")
	})
}

type endpointActionFunc func(v *visit, m service.Manager, id string) error

// endpointAction serves a button of the endpoint's page, and shows a refusal on that page.
func (s *server) endpointAction(path string, act endpointActionFunc) {
	s.action(endpointPath("{id}")+path, func(v *visit, m service.Manager) error {
		id := v.r.PathValue("id")
		err := act(v, m, id)
		if webhook.KindOf(err) == 0 {
			return err
		}
		refused := v.explain(err)
		v.frame.Problem = refused.Text
		return showEndpoint(v, id, outcome{status: refused.Status})
	})
}

func setStatus(status webhook.EndpointStatus, notice string) endpointActionFunc {
	return func(v *visit, m service.Manager, id string) error {
		if _, err := m.SetEndpointStatus(v.ctx, id, status); err != nil {
			return err
		}
		return v.redirect(endpointPath(id), notice)
	}
}

func sendTest(v *visit, m service.Manager, id string) error {
	attempt, err := m.TestWithExample(v.ctx, id, v.r.PostForm.Get("type"))
	if err != nil {
		return err
	}
	return showEndpoint(v, id, outcome{Test: v.attemptView(&attempt)})
}

// rotateSecret answers with the page itself: a redirect would have to carry the secret in its address.
func rotateSecret(v *visit, m service.Manager, id string) error {
	var overlap *time.Duration
	if v.r.PostForm.Get("old") == "revoke" {
		overlap = new(time.Duration)
	}
	endpoint, err := m.RotateSecret(v.ctx, id, "", overlap)
	if err != nil {
		return err
	}
	return showEndpoint(v, id, v.revealSecret(endpoint))
}

// revealSecret keeps a private signing key to itself: its receiver needs only the public one, which is always shown.
func (v *visit) revealSecret(endpoint *webhook.Endpoint) outcome {
	if v.server.Service.PublicKey(endpoint) != "" {
		v.frame.Notice = v.text("endpoint.newKey")
		return outcome{}
	}
	return outcome{NewSecret: endpoint.Credentials.Secret}
}

func startReplay(v *visit, m service.Manager, id string) error {
	period, err := readPeriod(v.r.PostForm)
	if err != nil {
		return err
	}
	if _, err := m.StartReplay(v.ctx, id, webhook.ReplayScope(v.r.PostForm.Get("which")), period); err != nil {
		return err
	}
	return v.redirect(endpointPath(id), "")
}
