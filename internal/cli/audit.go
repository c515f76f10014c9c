package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newAuditCommand() *cobra.Command {
	command, list := newListing("List who changed what in a tenant or, with no tenant named, anywhere")
	command.Use = "audit"
	command.Aliases = nil
	command.Example = `  ulak audit --tenant acme --action endpoint --since 7d
  ulak audit --actor admin --limit 0 --json > audit.jsonl`
	list.addFilter("action", &list.filter.action, "only this `action`, such as endpoint.updated, or all that start with endpoint")
	list.addFilter("actor", &list.filter.actor, "only what this `actor` did, such as admin, key:ID, or a user's name or mail address")
	list.addFilter("endpoint", &list.filter.endpointID, "only what concerns the endpoint with this `id`")
	list.addFilter("target", &list.filter.target, "only changes to what has this `id`")
	list.addPeriod("only records from this `time` on, or from so long ago, as in 24h", "only records from before this `time`")
	overAPI(command, func(ctx context.Context, r remote, _ []string) error {
		query, queryErr := list.query()
		tenant, err := r.namedTenant()
		if err = cmp.Or(queryErr, err); err != nil {
			return err
		}
		records := tenant.auditRecords(ctx, query, list.most())
		return explainListError(tenant, printList(r.printer, list, records, auditHeading, auditCells))
	})
	return command
}

var auditHeading = []string{"TIME", "TENANT", "ACTOR", "VIA", "ACTION", "TARGET", "CHANGES"}

func auditCells(r client.AuditRecord) []string {
	changes := make([]string, len(r.Changes))
	for i, change := range r.Changes {
		changes[i] = describeAuditChange(change)
	}
	return []string{
		formatTime(r.CreatedAt), wire.OrZero(r.TenantID), r.Actor, string(wire.OrZero(r.Via)), r.Action, wire.OrZero(r.Target),
		strings.Join(changes, "; "),
	}
}

func describeAuditChange(c client.AuditChange) string {
	switch {
	case c.Old == nil && c.New == nil:
		return c.Field + ": (hidden)"
	case c.Old == nil:
		return c.Field + ": " + excerpt(describe(jsontext.Value(c.New)))
	case c.New == nil:
		return c.Field + ": " + excerpt(describe(jsontext.Value(c.Old))) + " -> (none)"
	}
	return c.Field + ": " + excerpt(describe(jsontext.Value(c.Old))) + " -> " + excerpt(describe(jsontext.Value(c.New)))
}
