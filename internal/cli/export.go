package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/importer"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/webhook"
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
			return write(command.OutOrStdout(), tenant.Export(ctx, *withSecrets))
		}
		count := 0
		err = replaceFile(path, func(out io.Writer) error {
			return write(out, func(yield func(jsontext.Value, error) bool) {
				tenant.Export(ctx, *withSecrets)(func(record jsontext.Value, err error) bool {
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
