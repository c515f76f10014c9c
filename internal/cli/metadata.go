package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// metadataFlags edit the metadata of a tenant or an endpoint.
type metadataFlags struct{ pairs, removed []string }

func (m *metadataFlags) add(command *cobra.Command, creating bool) {
	command.Flags().StringArrayVar(&m.pairs, "metadata", nil, "a note of your own, as `name=value`; repeatable")
	if !creating {
		command.Flags().StringArrayVar(&m.removed, "remove-metadata", nil, "`name` of a note to remove; repeatable")
	}
}

func (m *metadataFlags) setIn(fields formFields) error {
	for _, name := range m.removed {
		setField(fields, "metadata."+strings.TrimSpace(name), nil)
	}
	for _, pair := range m.pairs {
		name, value, found := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		if !found || name == "" {
			return badInput("--metadata %s must be name=value", webhook.Quote(pair))
		}
		setField(fields, "metadata."+name, strings.TrimSpace(value))
	}
	return nil
}
