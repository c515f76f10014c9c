package e2e

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

// heldReceiver answers no request until it is released.
func heldReceiver(t *testing.T) (receiver *harness.Receiver, release func()) {
	released := make(chan struct{})
	return harness.NewReceiver(t, func(harness.Request) int {
		select {
		case <-released:
		case <-t.Context().Done():
		}
		return http.StatusOK
	}), func() { close(released) }
}

func awaitDraining(t *testing.T, node *harness.Node) {
	t.Helper()
	harness.Eventually(t, "the node to stop taking requests", func() bool {
		_, err := node.Try(http.MethodGet, "/healthz", "")
		return err != nil
	})
}

func TestStopWithABacklog(t *testing.T) {
	const events, underWay = 40, 4
	for _, signal := range []os.Signal{syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			receiver, release := heldReceiver(t)
			node := harness.Start(t, "--drain-timeout=2m")
			node.CreateEndpoint("acme", receiver.URL, `"concurrency":4`, `"timeout":"60s"`)
			var published []string
			for range events {
				published = append(published, node.Publish("acme", "order.paid", "{}"))
			}
			receiver.Await(underWay)

			node.Signal(signal)
			awaitDraining(t, node)
			release()
			if status := node.Wait(); status != 0 {
				t.Fatalf("the node exited %d, want 0", status)
			}
			if len(receiver.Requests()) == events {
				t.Error("the node sent its whole backlog instead of leaving it for the next start")
			}

			node.Restart()
			receiver.AwaitEvents(published)
			node.AwaitSettled("acme")
			if duplicates := receiver.Duplicates(); duplicates > 0 {
				t.Errorf("%d events were sent twice, so attempts under way were not recorded", duplicates)
			}
			for _, delivery := range node.Deliveries("acme", "") {
				if delivery.Status != "succeeded" || delivery.AttemptCount != 1 {
					t.Errorf("got %+v, want success at the first attempt", delivery)
				}
			}
		})
	}
}

func TestAnAttemptThatOutlastsTheDrainIsMadeAgain(t *testing.T) {
	receiver, release := heldReceiver(t)
	node := harness.Start(t, "--drain-timeout=100ms")
	node.CreateEndpoint("acme", receiver.URL, `"timeout":"60s"`, `"retry":{"maxAttempts":1}`)
	id := node.Publish("acme", "order.paid", "{}")
	receiver.Await(1)
	node.Stop()

	release()
	node.Restart()
	node.AwaitSettled("acme")
	if delivery := node.Deliveries("acme", "")[0]; delivery.Status != "succeeded" || receiver.Arrivals(id) != 2 {
		t.Errorf("got %+v after %d requests, want success with the second", delivery, receiver.Arrivals(id))
	}
}

func TestARequestUnderWayIsAnsweredBeforeTheStop(t *testing.T) {
	receiver, release := heldReceiver(t)
	node := harness.Start(t, "--drain-timeout=2m")
	endpoint := node.CreateEndpoint("acme", receiver.URL, `"timeout":"60s"`)
	answered := make(chan harness.Response, 1)
	go func() {
		response, _ := node.Try(http.MethodPost, harness.Tenant("acme")+"/endpoints/"+endpoint.ID+"/test", "")
		answered <- response
	}()
	receiver.Await(1)

	node.Signal(syscall.SIGTERM)
	awaitDraining(t, node)
	release()
	if response := <-answered; !strings.Contains(string(response.Body), `"success":true`) {
		t.Errorf("the test send got %d %s, want a success", response.Status, response.Body)
	}
	if status := node.Wait(); status != 0 {
		t.Errorf("the node exited %d, want 0", status)
	}
}
