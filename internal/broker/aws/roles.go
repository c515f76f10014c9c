package aws

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	"golang.org/x/sync/singleflight"

	"github.com/ulak-webhooks/ulak/destination"
)

const (
	// sessionLength is the most that STS grants to a node whose own identity is a role.
	sessionLength = time.Hour
	renewEarly    = 5 * time.Minute
)

// grant is a role as one tenant may assume it.
type grant struct{ roleARN, account, externalID string }

// roles assumes tenants' roles, and keeps the sessions. No lock is held while STS is called.
type roles struct {
	node          node
	sessionPolicy string
	flights       singleflight.Group

	mu       sync.Mutex
	sessions map[grant]sdk.Credentials
}

func (r *roles) kept(role grant) (session sdk.Credentials, usable bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	session = r.sessions[role]
	return session, time.Now().Before(session.Expires)
}

func (r *roles) keep(role grant, session sdk.Credentials) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(r.sessions, func(_ grant, old sdk.Credentials) bool { return now.After(old.Expires) })
	r.sessions[role] = session
}

func (r *roles) forget(role grant) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.sessions, role)
}

// session returns a role's credentials. Its error is a *failure, which never repeats STS's words: they name the node.
func (r *roles) session(ctx context.Context, role grant) (sdk.Credentials, error) {
	if session, usable := r.kept(role); usable {
		return session, nil
	}
	key := role.roleARN + " " + role.externalID
	session, err := shareCall(ctx, r.node.lifetime, &r.flights, key, func(ctx context.Context) (sdk.Credentials, error) {
		return r.open(ctx, role)
	})
	if _, explained := errors.AsType[*failure](err); err != nil && !explained {
		err = stsFailure(err, "the role was not assumed")
	}
	return session, err
}

func (r *roles) open(ctx context.Context, role grant) (sdk.Credentials, error) {
	if session, usable := r.kept(role); usable {
		return session, nil // another call has just ended
	}
	own, err := r.node.identity(ctx)
	if err != nil {
		return sdk.Credentials{}, held("the sender has no working AWS identity with which to assume a role; " +
			"give the endpoint an access key, or ask the operator to set one up")
	}
	if role.account == own.account {
		return sdk.Credentials{}, held("the role is in the sender's own AWS account, which is not allowed; use a role in your account")
	}
	session, err := r.assume(ctx, own, role.roleARN, &role.externalID)
	if isDenial(err) {
		return sdk.Credentials{}, held("the role could not be assumed; check roleArn, and that its trust policy allows the account " +
			own.account + " with the external id " + role.externalID)
	}
	if err != nil {
		return sdk.Credentials{}, err
	}
	if err := r.checkNeedsExternalID(ctx, own, role); err != nil {
		return sdk.Credentials{}, err
	}
	r.keep(role, session)
	return session, nil
}

// checkNeedsExternalID refuses a role that any other tenant could name as well. Only a clear denial counts.
func (r *roles) checkNeedsExternalID(ctx context.Context, own *identity, role grant) error {
	for _, externalID := range []*string{nil, new(nearMiss(role.externalID))} {
		_, err := r.assume(ctx, own, role.roleARN, externalID)
		if err == nil {
			return held("the role can be assumed without your external id, so it is not used; " +
				"make its trust policy require that sts:ExternalId equals " + role.externalID)
		}
		if !isDenial(err) {
			return stsFailure(err, "it could not be shown that the role requires your external id")
		}
	}
	return nil
}

// nearMiss changes only the id's end, so that it also passes a condition with a wildcard after the start that all ids share.
func nearMiss(id string) string {
	if strings.HasSuffix(id, "2") {
		return id[:len(id)-1] + "3"
	}
	return id[:len(id)-1] + "2"
}

func (r *roles) assume(ctx context.Context, own *identity, roleARN string, externalID *string) (sdk.Credentials, error) {
	answer, err := own.sts.AssumeRole(ctx, &sts.AssumeRoleInput{
		RoleArn:         &roleARN,
		ExternalId:      externalID,
		RoleSessionName: new("ulak"),
		DurationSeconds: new(int32(sessionLength / time.Second)),
		Policy:          &r.sessionPolicy,
	})
	if err != nil {
		return sdk.Credentials{}, err
	}
	if answer.Credentials == nil {
		return sdk.Credentials{}, errors.New("STS gave no credentials")
	}
	// The node's clock may be behind STS's.
	left := min(time.Until(sdk.ToTime(answer.Credentials.Expiration)), sessionLength)
	return sdk.Credentials{
		AccessKeyID:     sdk.ToString(answer.Credentials.AccessKeyId),
		SecretAccessKey: sdk.ToString(answer.Credentials.SecretAccessKey),
		SessionToken:    sdk.ToString(answer.Credentials.SessionToken),
		CanExpire:       true,
		Expires:         time.Now().Add(left - renewEarly),
	}, nil
}

func isDenial(err error) bool { return errorCode(err) == "AccessDenied" }

func stsFailure(err error, consequence string) *failure {
	if errors.Is(err, context.DeadlineExceeded) {
		return &failure{destination.Result{Outcome: destination.TimedOut, Detail: "timeout: AWS STS did not answer in time, so " + consequence}}
	}
	if _, answered := errors.AsType[smithy.APIError](err); !answered {
		return held("AWS STS gave no answer, so " + consequence + "; if this lasts, tell the operator")
	}
	if problems[errorCode(err)] == throttled {
		return &failure{destination.Result{Outcome: destination.Throttled, Detail: "AWS STS is throttling requests, so " + consequence}}
	}
	return held("AWS STS answered " + printableCode(errorCode(err)) + ", so " + consequence + "; if this lasts, tell the operator")
}
