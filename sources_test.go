package ulak_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/source"
)

// idleBroker has three messages that it never gives out.
type idleBroker struct{ fault error }

func (idleBroker) Name() string                                                 { return "idle" }
func (b idleBroker) Check() error                                               { return b.fault }
func (b idleBroker) Connect(context.Context, *slog.Logger) (source.Conn, error) { return b, nil }
func (idleBroker) Ack(context.Context, []source.Message) error                  { return nil }
func (idleBroker) Backlog(context.Context) (int64, error)                       { return 3, nil }
func (idleBroker) Close(context.Context, []source.Message)                      {}

func (idleBroker) Fetch(ctx context.Context) ([]source.Message, error) {
	<-ctx.Done()
	return nil, nil
}

func TestSourcesThatCannotWorkAreRefused(t *testing.T) {
	for cause, sources := range map[string][]source.Broker{
		"Sources[0] is nil":          {nil},
		`Sources[1] is named "idle"`: {idleBroker{}, idleBroker{}},
		"idle-url is required":       {idleBroker{fault: errors.New("idle-url is required")}},
	} {
		config := ulak.Config{DataDir: t.TempDir(), Sources: sources}
		_, refusal := ulak.Open(t.Context(), config)
		for _, err := range []error{refusal, errors.Join(ulak.Check(t.Context(), config)...)} {
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		}
	}
}
