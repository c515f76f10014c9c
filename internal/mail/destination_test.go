package mail

import (
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestNewsOfADestinationSpeaksOfNoServerOrStatus(t *testing.T) {
	news := &webhook.TenantNews{Tenant: "Acme", Counts: map[webhook.NewsKind]int{webhook.NewsFailing: 2}, Endpoints: []webhook.EndpointNews{
		{ID: "a", Kind: webhook.NewsFailing, IsDestination: true, Failure: webhook.FailureTimeout},
		{ID: "b", Kind: webhook.NewsFailing, IsDestination: true, Failure: webhook.FailureDestination, StatusCode: 403},
	}}
	text := write(t, "destination", "en", news).Text
	if !strings.Contains(text, "did not confirm") || !strings.Contains(text, "Not taken") ||
		strings.Contains(text, "our server") || strings.Contains(text, "403") {
		t.Errorf("the mail says %s", text)
	}
}
