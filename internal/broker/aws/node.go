package aws

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	"golang.org/x/sync/singleflight"
)

const (
	// stsTimeout bounds one exchange with STS, which several attempts may be waiting for.
	stsTimeout = 20 * time.Second
	// A page waits for the node's account for adviceTimeout, and after a failure no page waits for advicePause.
	adviceTimeout = 3 * time.Second
	advicePause   = time.Minute
)

// node is the operator's own identity at AWS. It is looked for at first use, and serves only to call STS. Its addresses
// are the operator's, so its connections do not pass the guard.
type node struct {
	lifetime context.Context
	flights  singleflight.Group
	known    atomic.Pointer[identity]
	missedAt atomic.Pointer[time.Time] // by principal
}

type identity struct {
	sts                *sts.Client
	partition, account string
}

// shareCall makes a call once for all who want its result at the same time. Each waits only as long as its own ctx lasts.
func shareCall[T any](
	ctx, lifetime context.Context, group *singleflight.Group, key string, call func(context.Context) (T, error),
) (T, error) {
	done := group.DoChan(key, func() (any, error) {
		bounded, cancel := context.WithTimeout(lifetime, stsTimeout)
		defer cancel()
		return call(bounded)
	})
	select {
	case result := <-done:
		value, _ := result.Val.(T)
		return value, result.Err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}

func (n *node) identity(ctx context.Context) (*identity, error) {
	if known := n.known.Load(); known != nil {
		return known, nil
	}
	return shareCall(ctx, n.lifetime, &n.flights, "", n.identify)
}

func (n *node) identify(ctx context.Context) (*identity, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, err
	}
	client := sts.NewFromConfig(settings, func(options *sts.Options) {
		options.Retryer = sdk.NopRetryer{}
		options.RetryMaxAttempts = 0
	})
	caller, err := client.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return nil, err
	}
	name, err := arn.Parse(sdk.ToString(caller.Arn))
	account := sdk.ToString(caller.Account)
	if err != nil || account == "" {
		return nil, errors.New("STS named no account")
	}
	found := &identity{sts: client, partition: name.Partition, account: account}
	n.known.Store(found)
	return found, nil
}

// principal returns the node's account as a trust policy names it, or a placeholder.
func (n *node) principal(ctx context.Context) string {
	const unknown = "arn:aws:iam::SENDER_ACCOUNT_ID:root"
	missedAt := n.missedAt.Load()
	if n.known.Load() == nil && missedAt != nil && time.Since(*missedAt) < advicePause {
		return unknown
	}
	ctx, cancel := context.WithTimeout(ctx, adviceTimeout)
	defer cancel()
	own, err := n.identity(ctx)
	if err != nil {
		n.missedAt.Store(new(time.Now()))
		return unknown
	}
	return "arn:" + own.partition + ":iam::" + own.account + ":root"
}
