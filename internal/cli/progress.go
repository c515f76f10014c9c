package cli

import (
	"fmt"
	"io"
	"strings"
)

// progressBar redraws one line of a terminal, and writes nothing to a file or a pipe.
type progressBar struct {
	out   io.Writer
	width int // of what is on the line
}

func newProgressBar(out io.Writer) *progressBar {
	if !isTerminal(out) {
		out = io.Discard
	}
	return &progressBar{out: out}
}

// show leaves out the bar itself if the total is not known.
func (b *progressBar) show(done, total int64, label string) {
	const cells = 30
	if total > 0 {
		done = min(done, total)
		label = fmt.Sprintf("[%-*s] %3d%%  %s", cells, strings.Repeat("=", int(cells*done/total)), 100*done/total, label)
	}
	fmt.Fprintf(b.out, "\r%-*s", b.width, label)
	b.width = len(label)
}

func (b *progressBar) clear() {
	if b.width > 0 {
		fmt.Fprintf(b.out, "\r%*s\r", b.width, "")
	}
}
