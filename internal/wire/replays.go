package wire

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// ReplayInput chooses what a replay of one endpoint sends.
type ReplayInput struct {
	Since Instant             `json:"since,omitzero" format:"date-time" doc:"From the start of history unless set."`
	Until Instant             `json:"until,omitzero" format:"date-time" doc:"Up to now unless set."`
	Which webhook.ReplayScope `json:"which,omitzero" enum:"failed,all,missing" default:"failed"`
}

// TenantReplayInput chooses what a replay across a tenant's endpoints sends.
type TenantReplayInput struct {
	ReplayInput
	Types       []string `json:"types,omitzero" doc:"Only these event types, or families such as order.*."`
	Tag         *string  `json:"tag,omitzero" doc:"Only events with this tag."`
	EndpointIDs []string `json:"endpointIds,omitzero" doc:"Only endpoints with these ids."`
	Host        *string  `json:"host,omitzero" doc:"Only endpoints whose URL has this host name."`
	KeepPaused  bool     `json:"keepPaused,omitzero" doc:"Do not resume endpoints that were paused automatically."`
	DryRun      bool     `json:"dryRun,omitzero" doc:"Send nothing, and answer 200 with the counts."`
}

// OperatorReplayInput chooses what a replay across tenants sends.
type OperatorReplayInput struct {
	TenantReplayInput
	TenantID *string `json:"tenantId,omitzero" doc:"Only this tenant."`
}

// Selection refuses an empty list or text, which a script that found nothing to replay would not mean as everything.
func (in TenantReplayInput) Selection() (none webhook.ReplaySelection, err error) {
	const isEmpty = "%s is empty; name some, or leave it out to replay all"
	if in.Types != nil && len(in.Types) == 0 {
		return none, webhook.Invalid("invalid_value", "types", isEmpty, "types")
	}
	if in.EndpointIDs != nil && len(in.EndpointIDs) == 0 {
		return none, webhook.Invalid("invalid_value", "endpointIds", isEmpty, "endpointIds")
	}
	const isBlank = "%s is empty; name one, or leave it out to replay all"
	if in.Tag != nil && *in.Tag == "" {
		return none, webhook.Invalid("invalid_value", "tag", isBlank, "tag")
	}
	if in.Host != nil && *in.Host == "" {
		return none, webhook.Invalid("invalid_value", "host", isBlank, "host")
	}
	return webhook.ReplaySelection{
		Which: in.Which, Since: time.Time(in.Since), Until: time.Time(in.Until), Types: in.Types, Tag: OrZero(in.Tag),
		EndpointIDs: in.EndpointIDs, Host: OrZero(in.Host), KeepPaused: in.KeepPaused,
	}, nil
}

// Selection refuses an empty tenantId likewise.
func (in OperatorReplayInput) Selection() (webhook.ReplaySelection, error) {
	selection, err := in.TenantReplayInput.Selection()
	if err != nil || in.TenantID == nil {
		return selection, err
	}
	selection.TenantID = *in.TenantID
	return selection, webhook.CheckTenantID(selection.TenantID)
}

// ReplayCount is what a replay would do.
type ReplayCount struct {
	Total                int `json:"total" doc:"Deliveries that it would queue."`
	EndpointCount        int `json:"endpointCount" doc:"Endpoints that have any of those."`
	HeldCount            int `json:"heldCount" doc:"Of total, those that would wait at endpoints that stay paused."`
	ErasedCount          int `json:"erasedCount" doc:"Deliveries left out because their data has been erased."`
	DisabledCount        int `json:"disabledCount" doc:"Deliveries left out because their endpoint is disabled."`
	ResumedEndpointCount int `json:"resumedEndpointCount" doc:"Endpoints that it would resume, or try again because they are failing."`
	WaitingCount         int `json:"waitingCount" doc:"Pending deliveries of those endpoints, which would go too."`
	RestingCount         int `json:"restingCount" doc:"Deliveries, replayed or pending, that would wait out a receiver's Retry-After."`
}

// Replay is a replay's progress.
type Replay struct {
	ID         string               `json:"id"`
	EndpointID string               `json:"endpointId" doc:"Empty if it spans endpoints."`
	Which      webhook.ReplayScope  `json:"which" enum:"failed,all,missing"`
	Since      *time.Time           `json:"since"`
	Until      *time.Time           `json:"until"`
	Status     webhook.ReplayStatus `json:"status" enum:"running,completed,canceled" doc:"It has completed once all is queued."`
	Total      int                  `json:"total" doc:"Counted at the start, and corrected at the end."`
	Done       int                  `json:"done" doc:"Deliveries queued so far, less those that a cancel has returned."`
	CreatedAt  time.Time            `json:"createdAt"`
	UpdatedAt  time.Time            `json:"updatedAt"`

	TenantID      *string  `json:"tenantId" doc:"Null if it spans tenants."`
	Types         []string `json:"types"`
	Tag           *string  `json:"tag"`
	EndpointIDs   []string `json:"endpointIds"`
	Host          *string  `json:"host"`
	KeepPaused    bool     `json:"keepPaused"`
	EndpointCount int      `json:"endpointCount"`
	Unsent        int      `json:"unsent" doc:"Of done, those that have had no attempt yet."`
	Counting      bool     `json:"counting" doc:"Whether total and endpointCount are still rising."`
}

// ShowReplay gives a replay's JSON form.
func ShowReplay(r webhook.Replay) Replay {
	return Replay{
		ID: r.ID, EndpointID: r.EndpointID, Which: r.Which, Since: TimeOrNil(r.Since), Until: TimeOrNil(r.Until),
		Status: r.Status, Total: r.Total, Done: r.Done, CreatedAt: r.CreatedAt, UpdatedAt: r.UpdatedAt,
		TenantID: OrNil(r.TenantID), Types: r.Types, Tag: OrNil(r.Tag), EndpointIDs: r.EndpointIDs, Host: OrNil(r.Host),
		KeepPaused: r.KeepPaused, EndpointCount: r.EndpointCount, Unsent: r.Unsent, Counting: r.Counting,
	}
}
