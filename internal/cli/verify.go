package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/internal/diagnose"
	"github.com/ulak-webhooks/ulak/internal/settings"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func newVerifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "verify [FILE]", Short: "Check a captured request's signature, and say why it fails", Args: arguments(0, 1),
		Long: `Check a captured request's signature, and say why it fails. It needs no server.

The request comes from FILE or standard input: raw HTTP, headers followed by the body, a
curl command, or JSON with "headers" and "body". --header and --body give it in parts.`,
		Example: `  ULAK_SECRET=whsec_… ulak verify request.txt
  ulak verify --secret whsec_… -H 'Stripe-Signature: t=…,v1=…' --body body.json`,
	}
	flags := command.Flags()
	flags.String("secret", "", "the endpoint's `secret` or public key; $"+settings.SecretVariable+"; - reads it from standard input")
	flags.StringArrayP("header", "H", nil, "`header` of the request, as 'Name: value'; repeatable")
	flags.String("body", "", "`file` that holds the body alone; - is standard input")
	url := flags.String("url", "", "the endpoint's `URL`, for a profile that signs it")
	flags.String("at", "", "`time` at which the request arrived, as 2h (ago) or in RFC 3339 (default: now)")
	tolerance := flags.String("tolerance", "5m", "`duration` by which the send time may differ from that")
	out, loader := addPrinter(command), settings.AddFlags(command.Flags(), "profile")
	flags.Lookup("profile").Usage = "the profile that the request should follow (default: whichever fits)"
	flags.Lookup("profile").DefValue = ""
	suggestProfiles(command, loader)

	command.RunE = func(command *cobra.Command, args []string) error {
		var (
			check diagnose.Check
			errs  [3]error
		)
		o, profiles, err := loadProfiles(loader)
		if err != nil {
			return err
		}
		check.Profiles = profiles
		check.URL = strings.TrimSpace(*url)
		check.OnlyExpected = flags.Changed("profile")
		check.Expected, errs[0] = findProfile(profiles, o.Profile)
		check.At, errs[1] = timeFlag(command, "at")
		check.Tolerance, errs[2] = webhook.ParseDuration(*tolerance)
		if err := cmp.Or(errs[:]...); err != nil {
			return withStatus(exitBadInput, err)
		}
		check.Secret, err = secretFlag(command, settings.SecretVariable)
		if err != nil || check.Secret == "" {
			return cmp.Or(err, badInput("no secret is given; set %s or --secret", settings.SecretVariable))
		}
		request, err := readRequest(command, strings.Join(args, ""))
		if err != nil {
			return err
		}
		check.At = cmp.Or(check.At, time.Now())
		verdict := check.Judge(request)
		if err := out.result(encoded{verdict}, plainLines(strings.Join(verdict.Findings, "\n"))+"\n"); err != nil || verdict.Valid {
			return err
		}
		return errors.New("a receiver would refuse this request")
	}
	return command
}

func readRequest(command *cobra.Command, path string) (request diagnose.Request, err error) {
	headers, headersErr := command.Flags().GetStringArray("header")
	bodyPath, err := flagOrVariable(command, "body", "")
	if err = cmp.Or(headersErr, err); err != nil {
		return request, err
	}
	if path == "" && len(headers) > 0 {
		bodyPath = cmp.Or(bodyPath, "-")
	} else {
		path = cmp.Or(path, "-")
	}
	secret, _ := flagOrVariable(command, "secret", settings.SecretVariable) // it has been read once already
	switch fromStdin := path == "-" || bodyPath == "-"; {
	case path == bodyPath || fromStdin && secret == "-":
		return request, badInput("one input cannot be two of the request, the body and the secret; put each in its own file")
	case fromStdin && isTerminal(os.Stdin):
		command.PrintErrln("Paste it, then press Ctrl-D.")
	}

	var text []byte
	if path != "" {
		text, err = readInput(command.Context(), path)
		if err != nil {
			return request, err
		}
	}
	request, err = diagnose.Parse(text, headers)
	if err != nil || bodyPath == "" {
		return request, withStatus(exitBadInput, err)
	}
	request.Body, err = readInput(command.Context(), strings.TrimPrefix(bodyPath, "@"))
	return request, err
}
