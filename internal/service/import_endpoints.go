package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const mostPreviousSecrets = 32

// EndpointRecord is an endpoint to import. What is not given is the default or, if the endpoint exists, left as it is.
type EndpointRecord struct {
	TenantID, ID           string
	Patch                  webhook.EndpointPatch
	Previous, AlsoPrevious []webhook.PreviousSecret
	Status                 webhook.EndpointStatus
	StatusReason           webhook.StatusReason
	CreatedAt              time.Time

	kind webhook.EndpointKind
	// httpsRefusal counts if the endpoint's profile, which may be a stored one, sends only over https.
	httpsRefusal error
}

// blank returns an endpoint of the record's kind, with nothing set.
func (r *EndpointRecord) blank(s *Service) webhook.Endpoint {
	kind, _ := s.kindIn(&r.Patch, webhook.PushEndpoint) // checkEndpointRecord reports an unknown one
	return *blankEndpoint(r.TenantID, r.ID, kind, s.defaultProfile)
}

func (s *Service) urlsOf(records []Record) (urls []string) {
	for _, record := range records {
		if e := record.Endpoint; e != nil {
			urls = append(urls, e.Patch.URL.Value, e.Patch.OAuth2.Value.TokenURL.Value)
			for _, address := range s.locate(e.Patch, e.blank(s)).Addresses {
				urls = append(urls, "https://"+address)
			}
		}
	}
	return urls
}

func (s *Service) checkEndpointRecord(ctx context.Context, rules egress.URLRules, r *EndpointRecord, scope *store.ImportScope) error {
	r.TenantID = strings.TrimSpace(r.TenantID)
	r.ID = strings.TrimSpace(r.ID)
	var kindErr, statusErr, reasonErr error
	r.kind, kindErr = s.kindIn(&r.Patch, webhook.PushEndpoint)
	r.Status, statusErr = oneOf("status", r.Status, webhook.EndpointActive, webhook.EndpointPaused, webhook.EndpointDisabled)
	r.StatusReason, reasonErr = oneOf("statusReason", r.StatusReason,
		webhook.ReasonManual, webhook.ReasonFailing, webhook.ReasonGone, webhook.ReasonPauseExpired)
	err := cmp.Or(webhook.CheckTenantID(r.TenantID), webhook.CheckID("id", r.ID), kindErr, statusErr, reasonErr, checkCreatedAt(r.CreatedAt))
	if err != nil {
		return err
	}
	if err := s.fitKind(&r.Patch, r.kind); err != nil {
		return err
	}
	// The URLs are held back from check, since rules has looked up the hosts of the whole import at once.
	url, tokenURL := r.Patch.URL.Value, r.Patch.OAuth2.Value.TokenURL
	r.Patch.URL = Change[string]{}
	r.Patch.OAuth2.Value.TokenURL = Change[string]{}
	caller := auth.Principal{Permissions: []webhook.Permission{webhook.PermissionOperator}}
	operator := Manager{Reader: Reader{service: s, tenantID: r.TenantID, isOperator: true, caller: caller}}
	if err := operator.check(ctx, &r.Patch, s.defaultProfile); err != nil {
		return err
	}
	if err := checkTokenURL(ctx, rules, &tokenURL); err != nil {
		return err
	}
	r.Patch.OAuth2.Value.TokenURL = tokenURL
	if r.kind == webhook.PushEndpoint {
		url, err = rules.CheckURL(ctx, url, false)
		if err != nil {
			return err
		}
		_, r.httpsRefusal = rules.CheckURL(ctx, url, true)
		r.Patch.URL = webhook.Set(url)
	}
	if err := s.checkPlace(ctx, rules, r.Patch, r.blank(s)); err != nil {
		return err
	}
	scope.Tenants = append(scope.Tenants, r.TenantID)
	scope.Endpoints = append(scope.Endpoints, store.Name{TenantID: r.TenantID, Text: r.ID})
	if r.Patch.UID.Value != "" {
		scope.EndpointUIDs = append(scope.EndpointUIDs, store.Name{TenantID: r.TenantID, Text: r.Patch.UID.Value})
	}
	return nil
}

func (s *Service) importEndpoint(h *store.ImportBatch, r *EndpointRecord, in Import, now time.Time) (ImportOutcome, error) {
	stored := h.Endpoint(r.TenantID, r.ID)
	if stored == nil {
		endpoint, err := s.newEndpoint(*r, in.NewSecrets, now)
		if err != nil {
			return "", err
		}
		return importCreated, h.PutEndpoint(endpoint)
	}
	if stored.Credentials.Secret == "" {
		return "", secretUnreadable(stored) // it can be neither compared nor changed
	}
	endpoint := *stored
	if r.kind != stored.Kind {
		return "", invalidValue("kind", "the tenant's endpoint %s is of the other kind, which cannot change; use another id",
			webhook.Quote(r.ID))
	}
	if err := s.applyRecord(r, &endpoint, now); err != nil {
		if !in.Update && webhook.KindOf(err) == webhook.KindInvalid {
			return importDiffers, nil // it has moved on, so that the record no longer fits it
		}
		return "", err
	}
	switch {
	case len(webhook.ChangedFields(stored, &endpoint)) == 0:
		return importUnchanged, nil
	case !in.Update:
		return importDiffers, nil
	}
	return importUpdated, h.PutEndpoint(&endpoint)
}

func (s *Service) newEndpoint(r EndpointRecord, newSecrets bool, now time.Time) (*webhook.Endpoint, error) {
	format, err := s.profile(cmp.Or(r.Patch.Profile.Value, s.defaultProfile))
	if err != nil {
		return nil, err
	}
	if !r.Patch.Secret.HasValue() {
		if !newSecrets {
			return nil, webhook.Invalid("invalid_secret", "secret", "it has no secret, so its receiver could verify nothing; "+
				"give the one that the receiver has, or ask for new ones (--new-secrets)")
		}
		r.Patch.Secret = webhook.Set(format.NewSecret())
	}
	endpoint := blankEndpoint(r.TenantID, r.ID, r.kind, format.Name)
	endpoint.CreatedAt = cmp.Or(r.CreatedAt, now)
	r.Status = cmp.Or(r.Status, webhook.EndpointActive)
	return endpoint, s.applyRecord(&r, endpoint, now)
}

func (s *Service) applyRecord(r *EndpointRecord, e *webhook.Endpoint, now time.Time) error {
	if err := s.apply(r.Patch, e, now); err != nil {
		return err
	}
	if format, known := s.profiles.Get(e.Profile); known && format.HTTPSOnly && r.httpsRefusal != nil {
		return r.httpsRefusal
	}
	if r.Status != "" && r.Status != e.Status {
		e.SetStatus(r.Status, cmp.Or(r.StatusReason, webhook.ReasonManual), now)
	}
	return cmp.Or(s.applyPrevious("previousSecrets", r.Previous, e.Profile, &e.Credentials.Previous),
		s.applyPrevious("alsoPreviousSecrets", r.AlsoPrevious, e.AlsoSignWith, &e.Credentials.AlsoPrevious))
}

// applyPrevious carries over a rotation that is under way.
func (s *Service) applyPrevious(field string, given []webhook.PreviousSecret, profileName string, into *[]webhook.PreviousSecret) error {
	if len(given) == 0 {
		return nil
	}
	if len(given) > mostPreviousSecrets {
		return webhook.Invalid("limit_exceeded", field, "%s can have at most %d secrets; this has %d", field, mostPreviousSecrets, len(given))
	}
	format, err := s.profileIn(field, profileName)
	if err != nil {
		return err
	}
	for _, previous := range given {
		if previous.ExpiresAt.IsZero() || time.Until(previous.ExpiresAt) > longestOverlap {
			return webhook.Invalid("invalid_time", field, "each of %s needs an expiresAt within %s from now",
				field, webhook.Duration(longestOverlap))
		}
		if err := format.ForOlderSecret(previous.Secret).CheckSecret(field, previous.Secret); err != nil {
			return err
		}
	}
	// A trip through a file can change a time's zone and precision, which is no change of the secret.
	isSame := func(a, b webhook.PreviousSecret) bool {
		return a.Secret == b.Secret && a.ExpiresAt.UnixMicro() == b.ExpiresAt.UnixMicro()
	}
	if !slices.EqualFunc(*into, given, isSame) {
		*into = slices.Clone(given)
	}
	return nil
}
