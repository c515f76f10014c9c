package webhook_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestKindOfLooksThroughWrapping(t *testing.T) {
	if got := webhook.KindOf(fmt.Errorf("reading: %w", webhook.NotFound("event", "e1"))); got != webhook.KindNotFound {
		t.Errorf("got kind %d", got)
	}
	if webhook.KindOf(io.EOF) != 0 || webhook.KindOf(nil) != 0 {
		t.Error("an error that is no refusal has a kind")
	}
}

func TestCauseIsForLogsOnly(t *testing.T) {
	cause := errors.New("open /data/ulak.db")
	err := webhook.Unavailable(cause)
	if !errors.Is(err, cause) || !strings.Contains(err.Error(), cause.Error()) || strings.Contains(err.Detail, cause.Error()) {
		t.Errorf("got %#v", err)
	}
}

func TestQuoteIsShortAndOnOneLine(t *testing.T) {
	got := webhook.Quote("\n" + strings.Repeat("ş", 1000))
	if len(got) > 200 || strings.Contains(got, "\n") || !utf8.ValidString(got) {
		t.Errorf("got %s", got)
	}
}
