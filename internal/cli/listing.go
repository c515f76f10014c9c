package cli

import (
	"fmt"
	"iter"
	"time"

	"github.com/spf13/cobra"
)

// listing holds the flags of a command that lists.
type listing struct {
	command *cobra.Command
	limit   *uint
	filter  listFilter
	texts   map[string]*string // the fields of filter, by flag
}

func newListing(short string) (*cobra.Command, *listing) {
	command := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: short, Args: onlyFlags}
	limit := command.Flags().Uint("limit", 50, "the most rows to show, newest first; 0 is all")
	return command, &listing{command: command, limit: limit, texts: map[string]*string{}}
}

func (l *listing) addFilter(flag string, field *string, usage string, choices ...string) {
	l.texts[flag] = field
	l.command.Flags().String(flag, "", usage)
	suggest(l.command, flag, choices...)
}

func (l *listing) addPeriod(sinceUsage, untilUsage string) {
	l.addFilter("since", new(string), sinceUsage)
	l.addFilter("until", new(string), untilUsage)
}

func (l *listing) addEventFilters() {
	l.addFilter("type", &l.filter.eventType, "only this exact event `type`")
	l.addFilter("tag", &l.filter.tag, "only events with this `tag`")
	l.addPeriod(sinceUsage, untilUsage)
}

func (l *listing) query() (listFilter, error) {
	times := map[string]*time.Time{"since": &l.filter.since, "until": &l.filter.until}
	for flag, field := range l.texts {
		var err error
		*field, err = flagOrVariable(l.command, flag, "")
		if err == nil && times[flag] != nil {
			*times[flag], err = timeFlag(l.command, flag)
		}
		if err != nil {
			return listFilter{}, err
		}
	}
	return l.filter, nil
}

// most asks for one row more than is shown, to know whether there are others.
func (l *listing) most() int {
	if *l.limit == 0 {
		return 0
	}
	return int(*l.limit) + 1
}

// printList prints JSON as the rows arrive, and a table once it knows the widths.
func printList[Row answer](p *printer, l *listing, rows iter.Seq2[Row, error], heading []string, cells func(Row) []string) error {
	lines, count := [][]string{heading}, uint(0)
	for row, err := range rows {
		count++
		switch {
		case err != nil:
			return err
		case *l.limit > 0 && count > *l.limit:
			defer p.remark("There are more than these %d; --limit 0 shows all.", *l.limit)
		case p.asJSON:
			if err := p.json(row.JSON()); err != nil {
				return err
			}
		default:
			lines = append(lines, cells(row))
		}
	}
	if len(lines) == 1 {
		p.remark("There are none.")
		return nil
	}
	_, err := fmt.Fprint(p.command.OutOrStdout(), table(lines...))
	return err
}
