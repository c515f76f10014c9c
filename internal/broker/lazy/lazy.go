// Package lazy puts off work that a node without brokers never needs.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression at its first use. One with a counted repeat takes a millisecond and hundreds of kilobytes.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
