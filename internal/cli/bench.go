package cli

import (
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/bench"
)

func newBenchCommand() *cobra.Command {
	var (
		o      bench.Options
		asJSON bool
	)
	command := &cobra.Command{
		Use:   "bench [SCENARIO…]",
		Short: "Measure Ulak on this machine, beside a relay that stores nothing",
		Long: "Measure Ulak on this machine. The load generator, the server and the receiver all run on loopback, on a\n" +
			"scratch store that is removed afterwards.\n\nScenarios:\n" + bench.Scenarios(),
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, scenarios []string) (err error) {
			if o.Runs < 1 || !(o.Scale > 0 && o.Scale <= 100) {
				return errors.New("--runs must be at least 1, and --scale above 0 and at most 100")
			}
			o.Program, err = os.Executable()
			if err != nil {
				return err
			}
			o.Scenarios = strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(scenarios, " "), ",", " ")))
			o.Progress = command.ErrOrStderr()
			report, err := bench.Run(command.Context(), o)
			if len(report.Figures) == 0 {
				return err
			}
			if report.Faults.Lost > 0 || report.Faults.WronglySigned > 0 {
				err = errors.Join(err, errors.New("deliveries were lost or wrongly signed"))
			}
			if asJSON {
				return errors.Join(err, json.NewEncoder(command.OutOrStdout()).Encode(report))
			}
			return errors.Join(err, report.WriteTable(command.OutOrStdout()))
		},
	}
	flags := command.Flags()
	flags.StringVar(&o.DatabaseURL, "database-url", "",
		"PostgreSQL server to measure on instead of SQLite; scratch databases are created and dropped")
	flags.StringVar(&o.Folder, "scratch", "",
		"folder for scratch SQLite stores, on the disk to be measured (default: the temporary folder)")
	flags.StringVar(&o.OtherProgram, "against", "", "another ulak binary, which takes turns with this one wherever the relay does")
	flags.IntVar(&o.Runs, "runs", 3, "runs of each scenario; the median is shown")
	flags.Float64Var(&o.Scale, "scale", 1, "multiplies the amount of work")
	flags.BoolVar(&asJSON, "json", false, "print JSON instead of a table")
	command.AddCommand(&cobra.Command{
		Use: "relay", Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return bench.ServeRelay(command.Context(), command.OutOrStdout())
		},
	})
	return command
}
