package service

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// maySend refuses a visitor whose link allows no retry, replay or test.
func (m Manager) maySend() error {
	if m.caller.NoSends {
		return webhook.Errorf(webhook.KindForbidden, "permission_denied",
			"the link's token cannot retry, replay or send a test; ask for one with the capability CreateAttempts")
	}
	return nil
}

// manualSendsPerMinute is the tenant's allowance of tests and retries. The operator's own do not count against it, in a
// portal opened from the console either.
func (m Manager) manualSendsPerMinute() int {
	if m.isOperator || m.caller.SessionID != "" {
		return store.Uncounted
	}
	return m.service.limits.ManualSendsPerMinute
}

// spendTestSend is called before each test, so that none goes unrecorded.
func (m Manager) spendTestSend(ctx context.Context, endpoint *webhook.Endpoint, eventType string) error {
	if err := m.maySend(); err != nil {
		return err
	}
	return m.service.store.RecordTest(ctx, endpoint, eventType, m.manualSendsPerMinute())
}

// TestEndpoint sends the profile's test event now, once, whatever the endpoint's status. Nothing is stored of it,
// except that a pull endpoint gets it through its queue.
func (m Manager) TestEndpoint(ctx context.Context, id string) (webhook.Attempt, error) {
	return m.TestWithExample(ctx, id, "")
}

// TestWithExample is TestEndpoint with the catalog's example of an event type, unless that is empty.
func (m Manager) TestWithExample(ctx context.Context, id, eventType string) (webhook.Attempt, error) {
	s := m.service
	endpoint, err := m.Endpoint(ctx, id)
	if err != nil {
		return webhook.Attempt{}, err
	}
	format, err := s.profile(endpoint.Profile)
	if err != nil {
		return webhook.Attempt{}, err
	}
	event := webhook.Event{
		TenantID: m.tenantID, Type: cmp.Or(strings.TrimSpace(eventType), webhook.TestEventType), Data: format.TestData, IsTest: true,
	}
	if event.Type != webhook.TestEventType {
		if err := endpoint.Blocked.Refuse("type", event.Type); err != nil {
			return webhook.Attempt{}, err
		}
		event.Data, err = m.example(ctx, event.Type)
		if err != nil {
			return webhook.Attempt{}, err
		}
	}
	if err := m.spendTestSend(ctx, endpoint, event.Type); err != nil {
		return webhook.Attempt{}, err
	}
	if endpoint.IsPull() {
		return s.testPull(ctx, endpoint, format, event)
	}
	event.ID, event.OccurredAt = webhook.NewID(), time.Now().UTC()
	attempt := s.sender.Send(ctx, endpoint, &event, webhook.NewID())
	if attempt.Succeeded() && endpoint.Health.ConsecutiveFailures > 0 {
		// The test has been sent, so its answer stands. Without this the breaker still probes on its timer.
		_ = s.store.AskForProbe(ctx, store.Lane{TenantID: m.tenantID, Endpoint: endpoint.Key})
	}
	return attempt, nil
}
