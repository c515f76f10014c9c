package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

type verdict string

const (
	fine    verdict = "ok"
	warning verdict = "warning"
	fault   verdict = "problem"
)

// finding is one line of the doctor's report.
type finding struct {
	Check  string  `json:"check"`
	Status verdict `json:"status"`
	Detail string  `json:"detail"`
	Remedy string  `json:"remedy,omitzero"`
}

// checkup gathers the findings on one installation.
type checkup struct {
	*options
	thorough bool
	findings []finding
}

func (c *checkup) note(check string, status verdict, remedy, format string, args ...any) {
	c.findings = append(c.findings, finding{check, status, fmt.Sprintf(format, args...), remedy})
}

// noteError reports whether there was one. Ulak's errors give their remedy after a semicolon.
func (c *checkup) noteError(check string, err error, remedy string) bool {
	if err != nil {
		detail, own, found := strings.Cut(err.Error(), "; ")
		if found {
			remedy = own
		}
		c.note(check, fault, remedy, "%s", detail)
	}
	return err != nil
}

func newDoctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, store, clock and backlog, and say what to do",
		Long: `Check the settings, store, clock and backlog, and say what to do. Give it the flags, variables
and config file of "ulak serve". It changes nothing, and the server may be running or not.

It exits 1 if it finds a problem, and with --strict also for a warning.`,
		Args: onlyFlags,
	}
	p, c := addPrinter(command), &checkup{}
	strict := command.Flags().Bool("strict", false, "exit 1 for a warning too")
	command.Flags().BoolVar(&c.thorough, "thorough", false, "look for damage in a SQLite store of any size")
	settings := addSettings(command)
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if c.options, err = settings.load(); !c.noteError("settings", err, "mend it, and run this again for the other checks") {
			c.examine(command.Context())
		}
		counts := map[verdict]int{}
		for _, f := range c.findings {
			counts[f.Status]++
			text := sentence("%-8s %-9s %s", f.Status, f.Check, f.Detail)
			if f.Remedy != "" {
				text += sentence("%18s To do: %s", "", f.Remedy)
			}
			if err := p.result(encoded{f}, text); err != nil {
				return err
			}
		}
		if counts[fault] > 0 || *strict && counts[warning] > 0 {
			return fmt.Errorf("found %s and %s", counted(counts[fault], "problem", "problems"), counted(counts[warning], "warning", "warnings"))
		}
		return nil
	}
	return command
}
