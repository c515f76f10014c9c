package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func newWhyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "why TEXT", Short: "Find events, and say what became of them at each endpoint and what to do", Args: arguments(1, math.MaxInt),
		Long: "Find events, and say what became of them at each endpoint and what to do. TEXT is an event's or a delivery's id, " +
			"an idempotency key, a tag or its part after the colon, or text in the data. With no tenant named, it searches all.",
		Example: `  ulak why 1042
  ulak why ada@example.com --tenant acme`,
	}
	limit := command.Flags().Uint("limit", 10, "the most events to explain; 0 is all")
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		return why(ctx, r, strings.TrimSpace(strings.Join(args, " ")), int(min(*limit, math.MaxInt32)))
	})
	command.Flags().Lookup("tenant").Usage = strings.Replace(command.Flags().Lookup("tenant").Usage, "the only one", "all", 1)
	return command
}

func why(ctx context.Context, r remote, text string, limit int) error {
	tenant, err := r.namedTenant()
	if err != nil {
		return err
	}
	search, err := tenant.search(ctx, listFilter{search: text}, limit)
	if err != nil {
		return explainListError(tenant, err)
	}
	if search.OutboxUnreachable {
		r.remark("An outbox did not answer, so events that it has set aside may be missing.")
	}
	teller := &eventTeller{remote: r, api: tenant.Client, endpoints: map[string]map[string]client.Endpoint{}}
	told := 0
	for _, found := range search.Events {
		event, story, err := teller.tell(ctx, found)
		if err != nil && exitStatus(err) == exitNotFound {
			continue // retention has just removed it
		}
		if err != nil {
			return err
		}
		if told > 0 {
			story = "\n" + story
		}
		told++
		if err := r.result(event, story); err != nil {
			return err
		}
	}
	if told == 0 {
		return withStatus(exitNotFound, noEventMatches(tenant.ID, text))
	}
	if search.Unfinished && len(search.Events) == limit {
		r.remark("Older events may match too; --limit 0 explains all of them.")
	}
	search.remarkOnReach(r, limit)
	return nil
}

func noEventMatches(tenantID, text string) error {
	scope, elsewhere := "", ""
	if tenantID != "" {
		scope, elsewhere = " of "+tenantID, "gone to another tenant, "
	}
	return fmt.Errorf("no event%s matches %s; it may never have been published, or have %sbeen removed by retention or had its data erased",
		scope, plain(webhook.Quote(text)), elsewhere)
}

// eventTeller says what became of events.
type eventTeller struct {
	remote    remote
	api       *client.Client
	endpoints map[string]map[string]client.Endpoint // by tenant, then id
}

// tell returns the whole of an event that a search has found, and its story.
func (t *eventTeller) tell(ctx context.Context, found client.Event) (answer, string, error) {
	story := &story{remote: t.remote}
	if found.SetAside != nil {
		story.tellSetAside(found)
		return found, story.text.String(), nil
	}
	tenant := apiOf(t.api, found.TenantID)
	event, err := tenant.GetEvent(ctx, found.ID)
	if err != nil {
		return event, "", err
	}
	story.event = event
	story.event.Match = found.Match
	story.endpoints, err = t.endpointsOf(ctx, tenant)
	if err != nil {
		return event, "", err
	}
	story.tellEvent()
	return event, story.text.String(), nil
}

func (t *eventTeller) endpointsOf(ctx context.Context, tenant tenantAPI) (map[string]client.Endpoint, error) {
	if known, read := t.endpoints[tenant.ID]; read {
		return known, nil
	}
	known := map[string]client.Endpoint{}
	for endpoint, err := range tenant.endpoints(ctx, listFilter{}, 0) {
		if err != nil {
			return nil, err
		}
		known[endpoint.ID] = endpoint
	}
	t.endpoints[tenant.ID] = known
	return known, nil
}
