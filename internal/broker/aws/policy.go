package aws

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/ulak-webhooks/ulak/destination"
)

type statement struct {
	Effect    string
	Principal map[string]string `json:",omitempty"`
	Action    []string
	Resource  string                       `json:",omitempty"`
	Condition map[string]map[string]string `json:",omitempty"`
}

func policy(allowed statement) string {
	allowed.Effect = "Allow"
	document := struct {
		Version   string
		Statement []statement
	}{"2012-10-17", []statement{allowed}}
	text, _ := json.MarshalIndent(document, "", "  ") // text always encodes
	return string(text)
}

// sessionPolicy keeps a session to sending, however much its role may do. An encrypted queue or bucket calls KMS in the
// sender's name.
func (s Service) sessionPolicy() string {
	return policy(statement{Action: slices.Concat(s.Actions, []string{"kms:GenerateDataKey", "kms:Decrypt"}), Resource: "*"})
}

// PermissionsFor returns the policy that lets an endpoint send to the resource with that ARN, and the trust policy of a role.
func (k *Kind[API]) PermissionsFor(ctx context.Context, endpoint destination.Endpoint, resource string) []destination.Permission {
	trust := statement{
		Principal: map[string]string{"AWS": k.roles.node.principal(ctx)},
		Action:    []string{"sts:AssumeRole"},
		Condition: map[string]map[string]string{"StringEquals": {"sts:ExternalId": cmp.Or(endpoint.ExternalID, "EXTERNAL_ID")}},
	}
	return []destination.Permission{
		{Help: policyHelp, Text: policy(statement{Action: k.service.Actions, Resource: resource})},
		{Help: trustHelp, Text: policy(trust)},
	}
}
