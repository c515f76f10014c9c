package cli

import "time"

const (
	completionPatience = 2 * time.Second
	mostCompletions    = 250
)
