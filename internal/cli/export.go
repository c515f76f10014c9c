package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/importer"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func newExportCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "export", Short: "Write tenants, endpoints, event types and contacts as import reads them", Args: onlyFlags,
		Example: `  ulak export --secrets --output ulak.jsonl
  ulak export --tenant acme --format csv`,
	}
	flags := command.Flags()
	flags.StringP("output", "o", "", "`file` to write, which only you can read (default: standard output)")
	flags.String("format", "", "`jsonl` or csv (default: csv if the file's name ends in .csv)")
	withSecrets := flags.Bool("secrets", false, "include secrets, headers and other credentials, in the clear")
	connection := addConnection(command)
	flags.Lookup("tenant").Usage = "export only the tenant with this `id`, without the catalog; $" + settings.TenantVariable
	command.RunE = func(command *cobra.Command, _ []string) error {
		path, pathErr := flagOrVariable(command, "output", "")
		format, formatErr := flagOrVariable(command, "format", "")
		tenant, err := connection.namedTenant()
		if err = cmp.Or(pathErr, formatErr, err); err != nil {
			return err
		}
		write := writeJSONLines
		format = strings.ToLower(format)
		switch {
		case format == "csv" || format == "" && strings.EqualFold(filepath.Ext(path), ".csv"):
			write = writeCSV
		case format != "" && format != "jsonl":
			return badInput("--format must be jsonl or csv")
		}
		ctx, bar := command.Context(), newProgressBar(command.ErrOrStderr())
		if path == "" || path == "-" {
			return write(command.OutOrStdout(), exportRecords(ctx, tenant, *withSecrets))
		}
		count := 0
		err = replaceFile(path, func(out io.Writer) error {
			return write(out, func(yield func(jsontext.Value, error) bool) {
				exportRecords(ctx, tenant, *withSecrets)(func(record jsontext.Value, err error) bool {
					count++
					if count%1000 == 0 {
						bar.show(0, 0, webhook.Counted(count, "row", "rows"))
					}
					return yield(record, err)
				})
			})
		})
		bar.clear()
		if err == nil {
			secrets := "without secrets, credentials, headers or scripts' variables, which --secrets adds"
			if *withSecrets {
				secrets = "with secrets; keep it safe"
			}
			fmt.Fprint(command.ErrOrStderr(), sentence("Wrote %s to %s, %s.", webhook.Counted(count, "row", "rows"), path, secrets))
		}
		return err
	}
	return command
}

func writeJSONLines(out io.Writer, all iter.Seq2[jsontext.Value, error]) error {
	lines := bufio.NewWriter(out)
	for record, err := range all {
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(lines, plainJSON(record)); err != nil {
			return err
		}
	}
	return lines.Flush()
}

func writeCSV(out io.Writer, all iter.Seq2[jsontext.Value, error]) error {
	table := importer.NewCSVWriter(out)
	for record, err := range all {
		if err == nil {
			err = table.Write(record)
		}
		if err != nil {
			return err
		}
	}
	return table.Flush()
}

// replaceFile leaves an earlier file as it is unless the new one is whole.
func replaceFile(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return badInput("%s is not a plain file; name one, or leave out --output and redirect", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"*")
	if err != nil {
		return withStatus(exitBadInput, err)
	}
	defer func() { _ = os.Remove(file.Name()) }() // it is gone if all went well
	if err := cmp.Or(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// exportRecords yields the tenant with its endpoints and contacts or, if its id is empty, the catalog and every tenant with theirs.
func exportRecords(ctx context.Context, tenant tenantAPI, withSecrets bool) iter.Seq2[jsontext.Value, error] {
	id, size := wire.OrNil(tenant.ID), pageSize(0)
	collections := []iter.Seq2[jsontext.Value, error]{
		textsOf(tenant.ExportEventTypes(ctx, &client.ExportEventTypesParams{Limit: size})),
		textsOf(tenant.ExportTenants(ctx, &client.ExportTenantsParams{TenantID: id, Limit: size})),
		textsOf(tenant.ExportEndpoints(ctx, &client.ExportEndpointsParams{TenantID: id, Limit: size, Secrets: wire.OrNil(withSecrets)})),
		textsOf(tenant.ExportContacts(ctx, &client.ExportContactsParams{TenantID: id, Limit: size})),
	}
	if tenant.ID != "" {
		collections = collections[1:]
	}
	return func(yield func(jsontext.Value, error) bool) {
		for _, collection := range collections {
			for record, err := range collection {
				if !yield(record, err) || err != nil {
					return
				}
			}
		}
	}
}

func textsOf[Row answer](rows iter.Seq2[Row, error]) iter.Seq2[jsontext.Value, error] {
	return func(yield func(jsontext.Value, error) bool) {
		rows(func(row Row, err error) bool { return yield(row.JSON(), err) })
	}
}
