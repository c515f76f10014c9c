package service

// Change is one field of a merge patch: left alone, set to Value, or with Null put back to its default.
type Change[T any] struct {
	Given bool
	Null  bool
	Value T
}

func (c Change[T]) hasValue() bool { return c.Given && !c.Null }

func (c Change[T]) applyTo(field *T) {
	if c.Given {
		*field = c.Value
	}
}
