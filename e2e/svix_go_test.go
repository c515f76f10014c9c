package e2e

import (
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"sync/atomic"
	"testing"
	"time"

	svix "github.com/svix/svix-webhooks/go"
	"github.com/svix/svix-webhooks/go/models"
	"github.com/svix/svix-webhooks/go/utils"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

// sdk takes the results of a call that must succeed.
func sdk[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		sdkDone(t, err)
		return value
	}
}

func sdkDone(t *testing.T, err error) {
	t.Helper()
	if refusal, ok := errors.AsType[*svix.Error](err); ok {
		t.Fatalf("%v: %s", err, refusal.Body())
	} else if err != nil {
		t.Fatal(err)
	}
}

func sdkStatus[T any](_ T, err error) int {
	if refusal, ok := errors.AsType[*svix.Error](err); ok {
		return refusal.Status()
	}
	return 0
}

func sdkGives[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func useGoSDK(t *testing.T, node *harness.Node) {
	const app, paid = "go", "go.paid"
	ctx, options := t.Context(), &svix.SvixOptions{ServerUrl: sdk(url.Parse(node.URL() + "/svix"))(t)}
	s := sdk(svix.New(node.Token(), options))(t)
	var failing atomic.Bool
	receiver := harness.NewReceiver(t, func(harness.Request) int {
		if failing.Swap(false) {
			return http.StatusInternalServerError
		}
		return http.StatusOK
	})
	sdkDone(t, s.Health.Get(ctx))

	acme := models.ApplicationIn{Name: "Acme", Uid: new(app), Metadata: &map[string]string{"plan": "gold"}}
	sdkGives(t, sdk(s.Application.Create(ctx, acme, nil))(t).Id, app)
	sdkGives(t, sdkStatus(s.Application.Create(ctx, acme, nil)), http.StatusConflict)
	sdkGives(t, sdk(s.Application.GetOrCreate(ctx, acme, nil))(t).Metadata, *acme.Metadata)
	sdkGives(t, sdk(s.Application.Update(ctx, app, models.ApplicationIn{Name: "Acme", Uid: new(app), RateLimit: new(uint16(9))}))(t).RateLimit,
		new(uint16(9)))
	sdkGives(t, sdk(s.Application.Patch(ctx, app, models.ApplicationPatch{Name: new("Acme Ltd")}))(t).Uid, new(app))
	sdkGives(t, sdk(s.Application.Get(ctx, app))(t).Name, "Acme Ltd")
	sdkGives(t, sdk(s.Application.List(ctx, nil))(t).Data[0].Id, app)

	schemas := map[string]any{"1": map[string]any{"examples": []any{map[string]any{"total": 5.0}}}}
	sdkGives(t, sdk(s.EventType.Create(ctx, models.EventTypeIn{Name: paid, Description: "Paid"}, nil))(t).Name, paid)
	sdkGives(t, sdk(s.EventType.Update(ctx, paid, models.EventTypeUpdate{Description: "Was paid", Schemas: &schemas}))(t).Schemas, &schemas)
	sdkGives(t, sdk(s.EventType.Patch(ctx, paid, models.EventTypePatch{Deprecated: new(true)}))(t).Deprecated, true)
	sdkGives(t, sdk(s.EventType.Get(ctx, paid))(t).Description, "Was paid")
	sdkGives(t, sdk(s.EventType.List(ctx, nil))(t).Data[0].Name, paid)

	id := sdk(s.Endpoint.Create(ctx, app, models.EndpointIn{Url: receiver.URL, Uid: new("main"), Channels: []string{"us"}}, nil))(t).Id
	update := models.EndpointUpdate{Url: receiver.URL, Uid: new("main"), FilterTypes: []string{paid}, RateLimit: new(uint16(500))}
	sdkGives(t, sdk(s.Endpoint.Update(ctx, app, "main", update))(t).Channels, nil)
	sdkGives(t, sdk(s.Endpoint.Patch(ctx, app, id, models.EndpointPatch{RateLimit: utils.NewNullableFromPtr[uint16](nil)}))(t).RateLimit, nil)
	sdkGives(t, sdk(s.Endpoint.Get(ctx, app, id))(t).FilterTypes, []string{paid})
	sdkGives(t, sdk(s.Endpoint.List(ctx, app, nil))(t).Data[0].Id, id)
	sdkDone(t, s.Endpoint.UpdateHeaders(ctx, app, id, models.EndpointHeadersIn{Headers: map[string]string{"X-Gone": "1"}}))
	sdkDone(t, s.Endpoint.PatchHeaders(ctx, app, id, models.EndpointHeadersPatchIn{
		Headers: map[string]string{"X-Team": "blue"}, DeleteHeaders: []string{"X-Gone"},
	}))
	sdkGives(t, sdk(s.Endpoint.GetHeaders(ctx, app, id))(t).Headers, map[string]string{"X-Team": "blue"})
	const ownSecret = "c2VjcmV0IG9mIHRoZSBHbyBTREsncyB0ZXN0cy4u"
	firstSecret := sdk(s.Endpoint.GetSecret(ctx, app, id))(t).Key
	sdkDone(t, s.Endpoint.RotateSecret(ctx, app, id, models.EndpointSecretRotateIn{Key: new(ownSecret)}, nil))

	// One failure makes a dead letter, for Recover to find.
	node.Do(http.MethodPatch, harness.Tenant(app)+"/endpoints/"+id, `{"retry":{"maxAttempts":1}}`)
	failing.Store(true)
	payload := map[string]any{"total": 7.0}
	sent := sdk(s.Message.Create(ctx, app, models.MessageIn{EventType: paid, EventId: new("order-1"), Payload: payload}, nil))(t)
	for _, secret := range []string{firstSecret, ownSecret} {
		sdkDone(t, verifyAsSvix(receiver.Await(1)[0], secret))
	}
	node.AwaitSettled(app)
	sdkGives(t, sdk(s.Message.Get(ctx, app, "order-1", nil))(t).Payload, payload)
	sdkGives(t, sdk(s.Message.List(ctx, app, &svix.MessageListOptions{Before: new(time.Now().Add(time.Hour))}))(t).Data[0].Id, sent.Id)
	sdkGives(t, *sdk(s.Endpoint.GetStats(ctx, app, id, nil))(t), models.EndpointStats{Fail: 1})
	sdkGives(t, sdk(s.MessageAttempt.ListAttemptedMessages(ctx, app, id, nil))(t).Data[0].Status, models.MESSAGESTATUS_FAIL)
	sdkGives(t, sdk(s.Endpoint.Recover(ctx, app, id, models.RecoverIn{Since: sent.Timestamp}, nil))(t).Task,
		models.BACKGROUNDTASKTYPE_ENDPOINT_RECOVER)
	later := time.Now().Add(time.Hour)
	missing := sdk(s.Endpoint.ReplayMissing(ctx, app, id, models.ReplayIn{Since: later}, nil))(t)
	sdkGives(t, missing.Task, models.BACKGROUNDTASKTYPE_ENDPOINT_REPLAY)
	bulk := sdk(s.Endpoint.BulkReplay(ctx, app, id, models.BulkReplayIn{Since: later, Status: new(models.MESSAGESTATUS_SUCCESS)}, nil))(t)
	sdkGives(t, bulk.Task, models.BACKGROUNDTASKTYPE_ENDPOINT_BULK_REPLAY)
	sdkGives(t, receiver.Await(2)[1].EventID(), sent.Id)
	node.AwaitSettled(app)
	sdkGives(t, sdk(s.MessageAttempt.ListAttemptedDestinations(ctx, app, sent.Id, nil))(t).Data[0].Status, models.MESSAGESTATUS_SUCCESS)
	sdkGives(t, len(sdk(s.MessageAttempt.ListByEndpoint(ctx, app, id, nil))(t).Data), 2)
	failed := sdk(s.MessageAttempt.ListByMsg(ctx, app, sent.Id,
		&svix.MessageAttemptListByMsgOptions{Status: new(models.MESSAGESTATUS_FAIL)}))(t).Data[0]
	sdkDone(t, s.MessageAttempt.ExpungeContent(ctx, app, sent.Id, failed.Id))
	sdkGives(t, sdk(s.MessageAttempt.Get(ctx, app, sent.Id, failed.Id, nil))(t).ResponseStatusCode, http.StatusInternalServerError)
	sdk(s.MessageAttempt.Resend(ctx, app, sent.Id, id, nil))(t)
	sdkGives(t, receiver.Await(3)[2].EventID(), sent.Id)

	sdk(s.Endpoint.SendExample(ctx, app, id, models.EventExampleIn{EventType: paid}, nil))(t)
	sdkGives(t, string(receiver.Await(4)[3].Body), `{"total":5}`)
	sdk(s.Message.Create(ctx, app, *svix.NewMessageInRaw(paid, "<paid/>", nil), nil))(t)
	sdkGives(t, string(receiver.Await(5)[4].Body), "<paid/>")
	sdkDone(t, s.Message.ExpungeContent(ctx, app, sent.Id))
	messages := sdk(s.Message.List(ctx, app, nil))(t).Data
	sdkGives(t, []map[string]any{messages[0].Payload, messages[2].Payload}, []map[string]any{{"raw": "<paid/>"}, {"expired": true}})

	visitor := sdk(svix.New(sdk(s.Authentication.AppPortalAccess(ctx, app, models.AppPortalAccessIn{}, nil))(t).Token, options))(t)
	sdkDone(t, visitor.Authentication.Logout(ctx, nil))
	sdkGives(t, sdkStatus(visitor.Application.Get(ctx, app)), http.StatusUnauthorized)

	access := sdk(s.Authentication.AppPortalAccess(ctx, app, models.AppPortalAccessIn{SessionId: new("s1")}, nil))(t)
	visitor = sdk(svix.New(access.Token, options))(t)
	sdkDone(t, s.Authentication.ExpireAll(ctx, app, models.ApplicationTokenExpireIn{SessionIds: []string{"s2"}}, nil))
	sdk(visitor.Application.Get(ctx, app))(t)
	sdkDone(t, s.Authentication.ExpireAll(ctx, app, models.ApplicationTokenExpireIn{SessionIds: []string{"s1"}}, nil))
	sdkGives(t, sdkStatus(visitor.Application.Get(ctx, app)), http.StatusUnauthorized)

	sdkDone(t, s.EventType.Delete(ctx, paid, nil))
	sdkGives(t, len(sdk(s.EventType.List(ctx, nil))(t).Data), 0)
	sdkDone(t, s.Endpoint.Delete(ctx, app, id))
	sdkGives(t, sdkStatus(s.Endpoint.Get(ctx, app, id)), http.StatusNotFound)
	sdkDone(t, s.Application.Delete(ctx, app))
	sdkGives(t, sdkStatus(s.Application.Get(ctx, app)), http.StatusNotFound)
}
