package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const variableUsage = "`NAME=value` for the script's webhook.env; NAME alone takes the environment's value; repeatable"

// readScript returns a file's text. The server evens out its line ends.
func readScript(ctx context.Context, path string) (string, error) {
	const largest = 1 << 20 // the server states its own, lower limit
	text, err := readAtMost(ctx, path, largest)
	if err == nil && !utf8.Valid(text) {
		return "", badInput("%s is not text in UTF-8; save it in that encoding", plain(path))
	}
	return string(text), err
}

// parseVariables reads the values of --variable. One from the environment stays hidden from the machine's other users.
func parseVariables(given []string) (map[string]string, error) {
	variables := map[string]string{}
	for _, pair := range given {
		name, value, found := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		if !found {
			value, found = os.LookupEnv(name)
		}
		if !found {
			return nil, badInput("a --variable has no = and is not set in the environment; write it as NAME=value")
		}
		variables[name] = value
	}
	return variables, nil
}

// variableFlags set and remove the variables of an endpoint's script.
type variableFlags struct{ set, removed []string }

func (v *variableFlags) add(command *cobra.Command, creating bool) {
	command.Flags().StringArrayVar(&v.set, "variable", nil, variableUsage)
	if !creating {
		command.Flags().StringArrayVar(&v.removed, "remove-variable", nil, "`names` of the script's variables to remove")
	}
}

// setIn comes after the other flags. Resetting --transformation removes the whole script.
func (v *variableFlags) setIn(fields formFields) error {
	variables, err := parseVariables(v.set)
	if err != nil {
		return err
	}
	patch := formFields{}
	for _, name := range words(v.removed...) {
		patch[name] = nil
	}
	for name, value := range variables {
		patch[name] = value
	}
	if len(patch) > 0 {
		setField(fields, "transformation.variables", patch)
	}
	script, _ := fields["transformation"].(formFields)
	if code, given := script["code"]; given && code == nil {
		if len(script) > 1 {
			return badInput("--reset transformation removes the script with its variables; leave out the script's other flags")
		}
		fields["transformation"] = nil
	}
	return nil
}

func newTryTransformationCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "try-transformation FILE", Short: "Show what a script makes of an event, sending nothing", Args: arguments(1, 1),
		Example: `  ulak endpoints try-transformation slack.js --tenant acme --type order.paid --example '{"total":12}'`,
	}
	var input client.TransformationTrialInput
	flags := command.Flags()
	flags.StringVar(&input.EndpointID, "endpoint", "", "`id` of the endpoint whose URL and profile to use")
	flags.StringVar(&input.EventID, "event", "", "`id` of a stored event")
	flags.StringVar(&input.Type, "type", "", "event `type` of an example, which is the catalog's unless --example is given")
	example := flags.String("example", "", "the example's data, as `JSON`")
	variables := flags.StringArray("variable", nil, variableUsage)
	overAPI(command, func(ctx context.Context, r remote, args []string) (err error) {
		input.Code, err = readScript(ctx, args[0])
		if err != nil {
			return err
		}
		input.Variables, err = parseVariables(*variables)
		if err != nil {
			return err
		}
		if flags.Changed("example") {
			input.Data = []byte(*example)
			if !json.Valid(input.Data) {
				return badInput("--example %s is not JSON; check its quotes", webhook.Quote(*example))
			}
		}
		tenant, err := r.tenant(ctx)
		if err != nil {
			return err
		}
		trial, err := tenant.TryTransformation(ctx, input)
		if err != nil {
			return err
		}
		for _, line := range trial.Logs {
			fmt.Fprintln(command.ErrOrStderr(), "console:", plain(line))
		}
		return cmp.Or(r.result(trial, trialText(trial)), trialFailure(trial))
	})
	return command
}

func trialText(t client.TransformationTrial) string {
	if t.Canceled {
		return sentence("The script cancels this event, so nothing would be sent.")
	}
	if t.Error != nil {
		return ""
	}
	var text strings.Builder
	if t.Method != "" {
		text.WriteString(sentence("%s %s", t.Method, t.URL))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Headers)) {
		text.WriteString(sentence("%s: %s", name, t.Headers[name]))
	}
	return text.String() + "\n" + plainLines(t.Body) + "\n"
}

func trialFailure(t client.TransformationTrial) error {
	switch failure := t.Error; {
	case failure == nil:
		return nil
	case failure.Line != nil:
		return fmt.Errorf("the script failed at line %d: %s", *failure.Line, plain(failure.Message))
	default:
		return errors.New("the script failed: " + plain(failure.Message))
	}
}
