package cli

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func wantWordsFor[Code ~string](t *testing.T, codes []Code, words map[Code]string) {
	t.Helper()
	for _, code := range codes {
		if words[code] == "" {
			t.Errorf("%s has no words", code)
		}
	}
}

func TestEveryReasonAndRemedyHasWords(t *testing.T) {
	wantWordsFor(t, webhook.WaitReasons, waitWords)
	wantWordsFor(t, webhook.EndReasons, endWords)
	wantWordsFor(t, webhook.SkipReasons, skipWords)
	wantWordsFor(t, webhook.Remedies, remedyWords)
	at := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, reason := range webhook.WaitReasons {
		full := client.Wait{Reason: client.WaitReason(reason), Until: &at, ExpiresAt: &at, RateLimit: 0.5, OrderingKey: "k", HeadEventID: "e1"}
		for _, wait := range []client.Wait{{Reason: client.WaitReason(reason)}, full} {
			if words := waitInWords(wait); strings.ContainsAny(words, "[]{}") || strings.Contains(words, "  ") {
				t.Errorf("%s reads %q", reason, words)
			}
		}
	}
}

func TestAnOrderingKeyIsNotReadAsPartOfTheSentence(t *testing.T) {
	words := waitInWords(client.Wait{Reason: client.WaitReasonOrdering, HeadEventID: "e1", OrderingKey: "[{head}] $1\x1b[2J"})
	if want := `behind event e1, the head of the ordering key "[{head}] $1\x1b[2J", until`; !strings.Contains(words, want) {
		t.Errorf("got %s, want %s in it", words, want)
	}
}

func TestCommandsCanBePasted(t *testing.T) {
	command := &cobra.Command{Use: "asking"}
	newRootCommand().AddCommand(command)
	r := overAPI(command, nil)
	if err := command.ParseFlags([]string{"--data", "/srv/Ada's data", "--api-key", "hush"}); err != nil {
		t.Fatal(err)
	}
	if _, err := r.local.Read(); err != nil {
		t.Fatal(err)
	}
	const flags = `--tenant 'auth0|7' --data '/srv/Ada'\''s data'`
	for id, want := range map[string]string{
		"shop":   "ulak replay shop " + flags,
		"-shop":  "ulak replay " + flags + " -- -shop",
		"cancel": "ulak replay " + flags + " -- cancel",
	} {
		if got := (&story{remote: r}).pasteable("replay", id, "--tenant", "auth0|7"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnUntriedDeliveryShowsThatItsEndpointIsFailing(t *testing.T) {
	delivery := webhook.Delivery{Status: webhook.DeliveryPending}
	failing := webhook.Circumstances{Status: webhook.EndpointActive, Untried: true, Health: webhook.Health{ConsecutiveFailures: 9}}
	delivery.Explain(failing, time.Now())
	if !slices.Equal(delivery.Remedies, []webhook.Remedy{webhook.RemedyMendReceiver}) {
		t.Errorf("the remedies are %q", delivery.Remedies)
	}
	s := story{endpoints: map[string]client.Endpoint{"shop": {ConsecutiveFailures: 9, FailingSince: new(time.Now())}}}
	s.tellResult(client.Fate{EndpointID: "shop", Wait: &client.Wait{Reason: client.WaitReasonQueued}})
	if told := s.text.String(); !strings.Contains(told, "The endpoint has failed 9 attempts in a row") {
		t.Errorf("it says %s", told)
	}
}
