package cli

import (
	"context"
	"iter"

	"github.com/ulak-webhooks/ulak/client"
)

// These call the tenant's route or, if its id is empty, the operator's.

func acrossTenants(s client.TenantReplayInput) client.OperatorReplayInput {
	return client.OperatorReplayInput{
		Which: s.Which, Since: s.Since, Until: s.Until, Types: s.Types, Tag: s.Tag, EndpointIDs: s.EndpointIDs, Host: s.Host,
		KeepPaused: s.KeepPaused,
	}
}

func (t tenantAPI) createReplay(ctx context.Context, selection client.TenantReplayInput) (client.Replay, error) {
	if t.ID == "" {
		return t.CreateReplayAcrossTenants(ctx, acrossTenants(selection))
	}
	return t.CreateReplay(ctx, selection)
}

func (t tenantAPI) countReplay(ctx context.Context, selection client.TenantReplayInput) (client.ReplayCount, error) {
	if t.ID == "" {
		return t.CreateReplayAcrossTenantsDryRun(ctx, acrossTenants(selection))
	}
	return t.CreateReplayDryRun(ctx, selection)
}

func (t tenantAPI) replays(ctx context.Context, most int) iter.Seq2[client.Replay, error] {
	if t.ID == "" {
		return firstRows(most, t.ListAllReplays(ctx, &client.ListAllReplaysParams{Limit: pageSize(most)}))
	}
	return firstRows(most, t.ListReplays(ctx, &client.ListReplaysParams{Limit: pageSize(most)}))
}

func (t tenantAPI) replay(ctx context.Context, id string) (client.Replay, error) {
	if t.ID == "" {
		return t.GetAnyReplay(ctx, id)
	}
	return t.GetReplay(ctx, id)
}

func (t tenantAPI) cancelReplay(ctx context.Context, id string) error {
	if t.ID == "" {
		return t.CancelAnyReplay(ctx, id)
	}
	return t.CancelReplay(ctx, id)
}
