package bench

import (
	"fmt"
	"io"
	"strconv"
	"text/tabwriter"
)

// WriteTable writes the report for people.
func (r Report) WriteTable(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s, median of %d\tUlak\tAgainst\tRatio\n", r.Store, r.Runs)
	for _, f := range r.Figures {
		fmt.Fprintf(table, "%s\t%s %s\t", f.Name, rounded(f.Value), f.Unit)
		if f.Against != "" {
			fmt.Fprintf(table, "%s (%s)\t%.2f", rounded(f.Baseline), f.Against, f.Ratio)
		} else {
			fmt.Fprint(table, "\t")
		}
		fmt.Fprintln(table)
	}
	fmt.Fprintf(table, "\nOf %d deliveries: %d lost, %d duplicate, %d wrongly signed\n", r.Faults.Deliveries, r.Faults.Lost,
		r.Faults.Duplicate, r.Faults.WronglySigned)
	return table.Flush()
}

func rounded(value float64) string {
	if value < 10 {
		return strconv.FormatFloat(value, 'f', 2, 64)
	}
	return strconv.FormatFloat(value, 'f', 0, 64)
}
