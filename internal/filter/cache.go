package filter

import "sync"

// cachedBytes bounds the text of the cached expressions, with which the size of their programs grows.
const (
	cachedBytes   = 1 << 20
	entryOverhead = 200
)

// Cache keeps compiled filters. The zero value is ready, and it is safe for concurrent use.
type Cache struct {
	mu       sync.Mutex
	compiled map[string]func() (*Filter, error)
	bytes    int
}

// Judge is Filter.Judge for an expression that has been saved.
func (c *Cache) Judge(expression string, input *Input, budget *Budget) Verdict {
	compiled, err := c.entry(expression)()
	if err != nil {
		return Verdict{Err: err}
	}
	return compiled.Judge(input, budget)
}

// entry leaves compiling to its caller, so that the lock is never held for long.
func (c *Cache) entry(expression string) func() (*Filter, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known := c.compiled[expression]; known != nil {
		return known
	}
	if c.compiled == nil {
		c.compiled = map[string]func() (*Filter, error){}
	}
	c.bytes += entryOverhead + len(expression)
	for victim := range c.compiled {
		if c.bytes <= cachedBytes {
			break
		}
		delete(c.compiled, victim)
		c.bytes -= entryOverhead + len(victim)
	}
	c.compiled[expression] = sync.OnceValues(func() (*Filter, error) { return Compile(expression) })
	return c.compiled[expression]
}
