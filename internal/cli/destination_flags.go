package cli

import (
	"context"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/wire"
)

const setUsage = "a field of a destination's config, as `name=value`; repeatable; an empty value removes it"

// destinationFlags set the config and credentials of an endpoint of a registered kind. Its errors repeat no value.
type destinationFlags struct {
	config, credentials, fromEnvironment []string
	file                                 string
	removeCredentials                    bool
}

func (d *destinationFlags) add(command *cobra.Command, creating bool) {
	flags := command.Flags()
	flags.StringArrayVar(&d.config, "set", nil, setUsage)
	flags.StringArrayVar(&d.credentials, "credential", nil, "one of a destination's credentials, as `name=value`; those given replace all")
	flags.StringArrayVar(&d.fromEnvironment, "credential-env", nil, "a credential from the environment, as `name=VARIABLE`; repeatable")
	flags.StringVar(&d.file, "credentials-file", "", "`file` of credentials, as a JSON object or lines of name=value; - is standard input")
	if !creating {
		flags.BoolVar(&d.removeCredentials, "remove-credentials", false, "remove a destination's stored credentials")
	}
}

func (d *destinationFlags) setIn(ctx context.Context, fields formFields) error {
	credentials, err := d.readCredentials(ctx)
	if err != nil {
		return err
	}
	if len(credentials) > 0 || d.removeCredentials {
		fields["credentials"] = credentials
	}
	return setConfig(fields, d.config)
}

func setConfig(fields formFields, pairs []string) error {
	for _, pair := range pairs {
		name, value, isPair := cutPair(pair)
		if !isPair {
			return badInput("each --set must be name=value; `ulak endpoints kinds` lists the names")
		}
		setField(fields, "config."+name, value)
	}
	return nil
}

func cutPair(pair string) (name, value string, isPair bool) {
	name, value, isPair = strings.Cut(pair, "=")
	name = strings.TrimSpace(name)
	return name, strings.TrimSpace(value), isPair && name != ""
}

// readCredentials lets a flag replace what the file has.
func (d *destinationFlags) readCredentials(ctx context.Context) (credentials map[string]wire.Setting, err error) {
	credentials = map[string]wire.Setting{}
	if d.file != "" {
		credentials, err = readCredentialsFile(ctx, d.file)
		if err != nil {
			return nil, err
		}
	}
	for _, pair := range d.fromEnvironment {
		name, variable, isPair := cutPair(pair)
		value := os.Getenv(variable)
		if !isPair || strings.TrimSpace(value) == "" {
			return nil, badInput("each --credential-env must be name=VARIABLE, with no $, and that variable must be exported and not empty")
		}
		credentials[name] = wire.Setting(value)
	}
	for _, pair := range d.credentials {
		name, value, isPair := cutPair(pair)
		if !isPair {
			return nil, badInput("each --credential must be name=value; `ulak endpoints kinds` lists the names")
		}
		credentials[name] = wire.Setting(value)
	}
	return credentials, nil
}

func readCredentialsFile(ctx context.Context, path string) (map[string]wire.Setting, error) {
	const largest = 1 << 20
	content, err := readAtMost(ctx, path, largest)
	if err != nil {
		return nil, err
	}
	credentials := map[string]wire.Setting{}
	if text := strings.TrimSpace(string(content)); strings.HasPrefix(text, "{") {
		if json.Unmarshal([]byte(text), &credentials) != nil {
			return nil, badInput(`--credentials-file is not a JSON object of texts, each name once, as in {"username":"…"}`)
		}
	} else {
		credentials, err = credentialLines(string(content))
		if err != nil {
			return nil, err
		}
	}
	if len(credentials) == 0 {
		return nil, badInput("--credentials-file has no credentials; check that it is the right file")
	}
	return credentials, nil
}

func credentialLines(text string) (map[string]wire.Setting, error) {
	credentials := map[string]wire.Setting{}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		name, value, isPair := cutPair(line)
		_, isRepeat := credentials[name]
		switch {
		case !isPair || isRepeat:
			return nil, badInput("line %d of --credentials-file is not name=value, or repeats a name", i+1)
		case len(value) > 1 && strings.ContainsAny(value[:1], `"'`) && value[0] == value[len(value)-1]:
			return nil, badInput("line %d of --credentials-file has quotes, which may be part of the value; remove them, or use JSON", i+1)
		}
		credentials[name] = wire.Setting(value)
	}
	return credentials, nil
}
