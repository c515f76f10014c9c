package nats

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/nats-io/nats.go"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// DefaultConsumer is the durable consumer's name unless one is given.
const DefaultConsumer = "ulak"

// Options says what to read.
type Options struct {
	URL             string
	Stream          string
	Consumer        string
	Subject         string
	CredentialsFile string
}

// tidy trims the options and refuses those that can never work. No error repeats the URL, which may hold a password.
func (o *Options) tidy() error {
	for _, field := range []*string{&o.URL, &o.Stream, &o.Consumer, &o.Subject, &o.CredentialsFile} {
		*field = strings.TrimSpace(*field)
	}
	if o.Consumer == "" {
		o.Consumer = DefaultConsumer
	}
	switch {
	case o.URL == "":
		return errors.New("nats-url is required with the other nats settings; give one such as nats://127.0.0.1:4222")
	case !areServers(o.URL):
		return errors.New("nats-url cannot be read; write each server as nats://user:password@host:4222, " +
			"with special characters percent-encoded and commas between servers")
	case o.Stream == "":
		return errors.New("nats-stream is required with nats-url; name the JetStream stream that holds the events")
	case !isName(o.Stream):
		return fmt.Errorf("nats-stream: %s is not a stream's name, which has no spaces and none of . * > / \\; a subject goes in nats-subject",
			webhook.Quote(o.Stream))
	case !isName(o.Consumer):
		return fmt.Errorf("nats-consumer: %s is not a consumer's name, which has no spaces and none of . * > / \\", webhook.Quote(o.Consumer))
	case o.Subject != "" && !isSubject(o.Subject):
		return fmt.Errorf("nats-subject: %s is not a subject; write one such as events.webhooks or events.>", webhook.Quote(o.Subject))
	}
	return o.checkCredentials()
}

// areServers also refuses a password whose comma, slash or the like would have part of it taken for a host, and logged.
func areServers(list string) bool {
	for server := range strings.SplitSeq(strings.TrimSuffix(list, ","), ",") {
		server = strings.TrimSpace(server)
		if !strings.Contains(server, "://") {
			if strings.Contains(list, ",") && strings.Contains(list, "@") {
				return false
			}
			server = "nats://" + server
		}
		parsed, err := url.Parse(server)
		if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, parsed.Scheme) ||
			strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
			return false
		}
	}
	return true
}

func isName(name string) bool {
	return !strings.ContainsAny(name, `.*>/\`) && !strings.ContainsFunc(name, unicode.IsSpace)
}

func isSubject(subject string) bool {
	return !slices.Contains(strings.Split(subject, "."), "") && !strings.Contains(subject, ">.") &&
		!strings.ContainsFunc(subject, unicode.IsSpace)
}

func (o *Options) checkCredentials() error {
	if o.CredentialsFile == "" {
		return nil
	}
	err := nats.UserCredentials(o.CredentialsFile)(&nats.Options{})
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		err = unreadable.Err // the path may be the file's contents, given by mistake
	}
	if err != nil {
		return fmt.Errorf("nats-credentials: %w; give the path of a .creds file", err)
	}
	return nil
}
