package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/service"
	public "github.com/ulak-webhooks/ulak/source"
)

// gatedIntake answers the tenant "slow" with what it is sent, and any other at once.
type gatedIntake struct {
	Intake
	answers chan error
}

func (g gatedIntake) PublishEach(_ context.Context, offers []*service.Offer) error {
	if offers[0].Event.TenantID == "slow" {
		return <-g.answers
	}
	return nil
}

func TestAnInboxLetsOthersPassASlowTenantAndKeepsItsOrder(t *testing.T) {
	intake := gatedIntake{answers: make(chan error, 1)}
	inbox := newInbox("test", intake)
	add := func(tenant string, number int) {
		inbox.add(public.Message{Receipt: number, Body: fmt.Appendf(nil, `{"tenantId":%q,"type":"a","data":1}`, tenant)})
	}
	turn := func() (numbers []int) {
		inbox.startRuns(t.Context())
		letters, _ := inbox.settle(inbox.Collect(<-inbox.Ended()))
		for _, letter := range letters {
			number, _ := letter.message.Receipt.(int)
			numbers = append(numbers, number)
		}
		return numbers
	}
	var sent []int
	for number := range 2500 {
		add("slow", number)
		sent = append(sent, number)
	}
	for _, number := range []int{-1, -2} {
		add("quick", number)
		if got := turn(); !slices.Equal(got, []int{number}) {
			t.Fatalf("while the slow tenant's run is under way, %v were settled", got)
		}
	}
	intake.answers <- errors.New("the store is away")
	settled := turn()
	close(intake.answers)
	for len(inbox.held) > 0 {
		settled = append(settled, turn()...)
	}
	if !slices.Equal(settled, sent) {
		t.Errorf("%d of the slow tenant's %d messages were settled, or out of order", len(settled), len(sent))
	}
}
