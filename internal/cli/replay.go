package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newReplayCommand() *cobra.Command {
	const mostEndpoints = 500
	command := &cobra.Command{
		Use: "replay [ENDPOINT...]", Short: "Send dead letters, or a period's events, again",
		Long: "Send dead letters, or a period's events, again. Without an endpoint it covers all of the tenant's or, with no tenant " +
			"named, every tenant's. Endpoints that were paused automatically are resumed.",
		Example: `  ulak replay 0198c0de-… --since 2h
  ulak replay 0198c0de-… --which missing --since 2026-01-01
  ulak replay --host hooks.example.com --dry-run`,
		Args: arguments(0, mostEndpoints),
	}
	flags := command.Flags()
	flags.String("which", "failed", "`scope`: failed (dead letters), all, or missing (events that match now and have no delivery here)")
	flags.String("since", "", sinceUsage)
	flags.String("until", "", untilUsage)
	flags.StringSlice("type", nil, "only these event `types`, or families such as order.*")
	flags.String("tag", "", "only events with this `tag`")
	flags.String("host", "", "only endpoints whose URL has this `host` name")
	flags.Bool("all-endpoints", false, "replay without naming an endpoint or narrowing otherwise")
	flags.Bool("keep-paused", false, "do not resume endpoints that were paused automatically")
	isDryRun := flags.Bool("dry-run", false, "send nothing, and say what would be sent")
	detached := flags.Bool("no-wait", false, "exit at once instead of when all is queued")
	suggest(command, "which", "failed", "all", "missing")
	command.AddCommand(newReplayListCommand(), newReplayShowCommand(), newReplayCancelCommand())

	r := overAPI(command, func(ctx context.Context, r remote, args []string) error {
		selection, err := replaySelection(command, args)
		if err != nil {
			return err
		}
		tenant, err := r.namedTenant()
		if err == nil && len(args) > 0 {
			tenant, err = r.tenant(ctx)
		}
		switch {
		case err != nil:
			return err
		case *isDryRun:
			return explainListError(tenant, countReplay(ctx, r.printer, tenant, selection))
		}
		return explainListError(tenant, runReplay(ctx, r.printer, tenant, selection, *detached))
	})
	command.ValidArgsFunction = r.completeIDs(endpointIDs)
	return command
}

func replaySelection(command *cobra.Command, endpoints []string) (selection client.TenantReplayInput, err error) {
	flags := command.Flags()
	// An unset shell variable in place of the endpoint must not replay everything.
	if len(endpoints) == 0 && !slices.ContainsFunc([]string{"all-endpoints", "host", "type", "tag", "dry-run"}, flags.Changed) {
		return selection, badInput("name an endpoint, or give --host or --all-endpoints; --dry-run shows what would be sent")
	}
	which, whichErr := flags.GetString("which")
	since, sinceErr := timeFlag(command, "since")
	until, untilErr := timeFlag(command, "until")
	tag, tagErr := flagOrVariable(command, "tag", "")
	host, hostErr := flagOrVariable(command, "host", "")
	keepPaused, err := flags.GetBool("keep-paused")
	selection = client.TenantReplayInput{
		Which: client.ReplayScope(which), Since: since.UTC(), Until: until.UTC(),
		Tag: wire.OrNil(tag), Host: wire.OrNil(host), KeepPaused: keepPaused,
	}
	if len(endpoints) > 0 {
		selection.EndpointIDs = endpoints
	}
	if flags.Changed("type") && err == nil {
		selection.Types, err = flags.GetStringSlice("type")
	}
	return selection, cmp.Or(whichErr, sinceErr, untilErr, tagErr, hostErr, err)
}

func countedDeliveries(n int64) string { return webhook.Counted(int(n), "delivery", "deliveries") }

func countReplay(ctx context.Context, p *printer, tenant tenantAPI, selection client.TenantReplayInput) error {
	count, err := tenant.countReplay(ctx, selection)
	if err != nil {
		return err
	}
	endpoints := webhook.Counted(int(count.EndpointCount), "endpoint", "endpoints")
	text := sentence("It would send %s to %s.", countedDeliveries(count.Total), endpoints)
	if count.ResumedEndpointCount > 0 {
		text += sentence("It would resume %s, with %s waiting.",
			webhook.Counted(int(count.ResumedEndpointCount), "failing endpoint", "failing endpoints"), countedDeliveries(count.WaitingCount))
	}
	if count.RestingCount > 0 {
		text += sentence("%s would wait out a receiver's Retry-After; `ulak endpoints resume` ends that.", countedDeliveries(count.RestingCount))
	}
	if count.HeldCount > 0 {
		text += sentence("%s would wait at endpoints that stay paused.", countedDeliveries(count.HeldCount))
	}
	if count.DisabledCount > 0 {
		text += sentence("It would leave out %s to disabled endpoints; resume those first.", countedDeliveries(count.DisabledCount))
	}
	if count.ErasedCount > 0 {
		text += sentence("It would leave out %s whose data has been erased.", countedDeliveries(count.ErasedCount))
	}
	return p.result(count, text)
}

func runReplay(ctx context.Context, p *printer, tenant tenantAPI, selection client.TenantReplayInput, detached bool) error {
	replay, err := tenant.createReplay(ctx, selection)
	if err == nil && !detached {
		replay, err = awaitReplay(ctx, newProgressBar(p.command.ErrOrStderr()), tenant, replay)
	}
	if err != nil {
		return err
	}
	if err := printReplay(p, replay); err != nil {
		return err
	}
	switch {
	case replay.Status == client.ReplayStatusCanceled:
		return fmt.Errorf("replay %s was canceled", replay.ID)
	case replay.Total == 0 && !selection.KeepPaused:
		p.remark("Deliveries that were already waiting are not counted. They go too, at each endpoint that a replay resumes.")
	}
	return nil
}

func awaitReplay(ctx context.Context, bar *progressBar, tenant tenantAPI, replay client.Replay) (client.Replay, error) {
	defer bar.clear()
	for id := replay.ID; replay.Status == client.ReplayStatusRunning; {
		label := fmt.Sprintf("%d of %d queued, %d sent", replay.Done, replay.Total, replay.Done-replay.Unsent)
		bar.show(replay.Done, replay.Total, label)
		err := sleep(ctx, askEvery)
		if err == nil {
			replay, err = tenant.replay(ctx, id)
		}
		if err != nil {
			return replay, fmt.Errorf("%w; the replay goes on, unless you run `ulak replay cancel %s`", err, id)
		}
	}
	return replay, nil
}

func printReplay(p *printer, replay client.Replay) error {
	text := sentence("Replay %s is %s: %d of %s queued.", replay.ID, replay.Status, replay.Done, countedDeliveries(replay.Total))
	if replay.Status == client.ReplayStatusCanceled { // what it had queued and not sent was taken back
		text = sentence("Replay %s is canceled: %d of %s sent.", replay.ID, replay.Done-replay.Unsent, countedDeliveries(replay.Total))
	}
	if replay.Unsent > 0 {
		text += sentence("Not yet sent: %d.", replay.Unsent)
	}
	return p.result(replay, text)
}

func newReplayListCommand() *cobra.Command {
	command, list := newListing("List a tenant's replays or, with no tenant named, all")
	heading := []string{"ID", "STARTED", "TENANT", "ENDPOINTS", "WHICH", "STATUS", "TOTAL", "SENT"}
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		tenant, err := r.namedTenant()
		if err != nil {
			return err
		}
		return explainListError(tenant, printList(r.printer, list, tenant.replays(ctx, list.most()), heading, replayCells))
	})
	return command
}

func replayCells(r client.Replay) []string {
	return []string{
		r.ID, formatTime(r.CreatedAt), cmp.Or(wire.OrZero(r.TenantID), "(all)"),
		cmp.Or(strings.Join(r.EndpointIDs, ","), wire.OrZero(r.Host), "(all)"),
		string(r.Which), string(r.Status), fmt.Sprint(r.Total), fmt.Sprint(r.Done - r.Unsent),
	}
}

// forReplay is forOne for a replay, which the operator can name without its tenant.
func forReplay(command *cobra.Command, run actionOnID) *cobra.Command {
	command.Args = arguments(1, 1)
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		tenant, err := r.namedTenant()
		if err != nil {
			return err
		}
		return explainListError(tenant, run(ctx, r.printer, tenant, strings.TrimSpace(args[0])))
	})
	return command
}

func newReplayShowCommand() *cobra.Command {
	command := &cobra.Command{Use: "show REPLAY", Short: "Show a replay's progress"}
	return forReplay(command, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		replay, err := tenant.replay(ctx, id)
		if err != nil {
			return err
		}
		return printReplay(p, replay)
	})
}

func newReplayCancelCommand() *cobra.Command {
	command := &cobra.Command{Use: "cancel REPLAY", Short: "Stop a replay, and take back what it has not sent"}
	return forReplay(command, func(ctx context.Context, p *printer, tenant tenantAPI, id string) error {
		if err := tenant.cancelReplay(ctx, id); err != nil {
			return err
		}
		p.remark("Replay %s sends no more.", id)
		return nil
	})
}
