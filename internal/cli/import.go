package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/importer"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	largestImport = 1 << 30
	mostRemarks   = 10 // of those that ask for no mending
)

func newImportCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "import FILE", Short: "Import tenants, endpoints, event types and contacts from a file or from Svix", Args: arguments(1, 1),
		Long: `Import tenants, endpoints, event types and contacts from JSON Lines or CSV; - is standard input.

Every row is checked first, and nothing is imported if one is bad. What exists already is
left as it is, so a rerun changes nothing. The fields, in any letter case or spacing:

` + fieldTable(importer.FieldNames()),
		Example: `  ulak import endpoints.csv --profile hummytummy --dry-run
  ulak import tenants.csv --record tenant`,
	}
	flags := command.Flags()
	flags.String("record", "", "`kind` of the rows that name none: tenant, endpoint, eventType or contact (default: endpoint)")
	flags.String("profile", "", "`name` of the profile of endpoints that name none (default: the server's)")
	flags.StringArray("ignore", nil, "pass over the column or field with this `name`; repeatable")
	overImport(command, func(ctx context.Context, tenantID string, args []string) ([]importer.Row, error) {
		o, errs := importer.Options{Tenant: tenantID}, [4]error{}
		o.Kind, errs[0] = flagOrVariable(command, "record", "")
		o.Profile, errs[1] = flagOrVariable(command, "profile", "")
		o.Ignore, errs[2] = flags.GetStringArray("ignore")
		o.Ignore = append(o.Ignore, strings.Split(strings.Join(o.Ignore, ","), ",")...)
		_, errs[3] = importer.ParseKind(cmp.Or(o.Kind, importer.Endpoint))
		if err := cmp.Or(errs[:]...); err != nil {
			return nil, withStatus(exitBadInput, err)
		}
		text, err := readAtMost(ctx, args[0], largestImport)
		if err != nil {
			return nil, err
		}
		rows, err := importer.Read(text, o)
		all := len(rows)
		rows = slices.DeleteFunc(rows, func(row importer.Row) bool { return tenantID != "" && cmp.Or(row.TenantID, tenantID) != tenantID })
		if len(rows) < all {
			fmt.Fprint(command.ErrOrStderr(),
				sentence("Passing over %s of tenants other than %s.", webhook.Counted(all-len(rows), "row", "rows"), tenantID))
		}
		return rows, withStatus(exitBadInput, err)
	})
	command.ValidArgsFunction = nil // files
	command.AddCommand(newImportSvixCommand())
	return command
}

func fieldTable(names []string) string {
	var lines []string
	for line := range slices.Chunk(names, 7) {
		lines = append(lines, "  "+strings.Join(line, " "))
	}
	return strings.Join(lines, "\n")
}

// overImport finishes a command that imports the rows that read finds.
func overImport(command *cobra.Command, read func(ctx context.Context, tenantID string, args []string) ([]importer.Row, error)) {
	var (
		how     client.ImportInput
		skipBad bool
	)
	flags := command.Flags()
	flags.BoolVar(&how.DryRun, "dry-run", false, "report what would happen, and change nothing")
	flags.BoolVar(&how.Update, "update", false, "set the given fields of what exists already")
	flags.BoolVar(&how.NewSecrets, "new-secrets", false, "make a secret for each new endpoint that has none")
	flags.BoolVar(&skipBad, "skip-bad", false, "import the good rows although others are bad")
	overAPI(command, func(ctx context.Context, r remote, args []string) error {
		tenant, err := r.namedTenant()
		if err != nil {
			return err
		}
		// A wrong address or key shows before the input is read, which can take long.
		if _, err := tenant.ImportRecords(ctx, client.ImportInput{DryRun: true}); err != nil {
			return err
		}
		rows, err := read(ctx, tenant.ID, args)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			return badInput("there are no rows to import; check the input, and --tenant if it is given")
		}
		return importRows(ctx, r.printer, tenant.Client, rows, how, skipBad)
	})
	flags.Lookup("tenant").Usage = "import only the tenant with this `id`, which also gets the rows that name none; $" +
		settings.TenantVariable
}

func importRows(ctx context.Context, p *printer, api *client.Client, rows []importer.Row, how client.ImportInput, skipBad bool) error {
	bar := newProgressBar(p.command.ErrOrStderr())
	report, err := importer.Import(ctx, api, rows, how, skipBad, func(doing string, done int) {
		bar.show(int64(done), int64(len(rows)), fmt.Sprintf("%s %d of %d rows", doing, done, len(rows)))
	})
	bar.clear()
	if err != nil && report.DryRun {
		return err
	}
	printErr := p.result(encoded{report}, describeImport(report))
	switch bad := webhook.Counted(len(report.Bad), "row is", "rows are"); {
	case err != nil:
		return errors.Join(err, errors.New("the import stopped part of the way; run it again to finish"))
	case len(report.Bad) > 0 && !skipBad && report.DryRun:
		return badInput("%s bad, and nothing was imported; mend the input, or pass --skip-bad", bad)
	case len(report.Bad) > 0 && !skipBad:
		return withStatus(exitConflict,
			fmt.Errorf("%s no longer good, as something changed after the check; the others were imported", bad))
	}
	return printErr
}

func describeImport(r importer.Report) string {
	var text strings.Builder
	for _, bad := range r.Bad {
		text.WriteString(sentence("%s: %s", bad.Place, bad.Detail))
	}
	verb := "Imported"
	if r.DryRun {
		verb = "Would import"
	}
	tenants := webhook.Counted(r.Created.Tenants, "tenant", "tenants")
	endpoints := webhook.Counted(r.Created.Endpoints, "endpoint", "endpoints")
	types := webhook.Counted(r.Created.EventTypes, "event type", "event types")
	created := fmt.Sprintf("%s, %s and %s", tenants, endpoints, types)
	if r.Created.Contacts > 0 {
		created = fmt.Sprintf("%s, %s, %s and %s", tenants, endpoints, types, webhook.Counted(r.Created.Contacts, "contact", "contacts"))
	}
	text.WriteString(sentence("%s %s; %d updated, %d unchanged, %d bad.", verb, created, r.Updated, r.Unchanged, len(r.Bad)))
	if len(r.Differing) > 0 {
		text.WriteString(sentence("%s already with other values, which only --update replaces: %s.",
			webhook.Counted(len(r.Differing), "row exists", "rows exist"), firstOf(r.Differing)))
	}
	if len(r.OverLimit) > 0 {
		var over []string
		for _, usage := range r.OverLimit {
			over = append(over, fmt.Sprintf("%s (%d of %d)", usage.TenantID, usage.Endpoints, usage.Limit))
		}
		text.WriteString(sentence("Over the endpoint limit, and unable to add more until it is raised: %s.", firstOf(over)))
	}
	return text.String()
}

func firstOf(items []string) string {
	if len(items) > mostRemarks {
		return fmt.Sprintf("%s and %d more, which --json lists", strings.Join(items[:mostRemarks], ", "), len(items)-mostRemarks)
	}
	return strings.Join(items, ", ")
}
