package source

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/ulak-webhooks/ulak/internal/service"
	public "github.com/ulak-webhooks/ulak/source"
)

// A broker hands out its messages in one line, so an inbox reads this far ahead of a slow tenant to reach the others.
const (
	// InboxMessages is the most messages that an inbox asks for.
	InboxMessages = 50_000
	inboxBytes    = 32 << 20
)

// letter is one delivery of a broker's message. If the message comes twice, the store makes one event of its two letters.
type letter struct {
	message public.Message
	id      uuid.UUID
	offer   *service.Offer
	number  int // in the order of arrival
}

type letterRun = Run[string, *letter]

// inbox holds a broker's messages until each is stored or set aside, and takes their tenants in turn. They stay while
// the store is away, which keeps their order. It is for one goroutine.
type inbox struct {
	*Turns[string, *letter]

	source  string
	arrived int
	held    map[int]*letter // by number
	bytes   int
	lines   map[string][]*letter // those that no run has, by tenant
	tenants []string             // the keys of lines, in the order of their turns
}

func newInbox(source string, intake Intake) *inbox {
	return &inbox{Turns: NewTurns[string, *letter](intake), source: source, held: map[int]*letter{}, lines: map[string][]*letter{}}
}

// hasRoom reports whether more messages should be fetched.
func (in *inbox) hasRoom() bool {
	return len(in.held) < InboxMessages && in.bytes < inboxBytes
}

// unsettled returns the messages that are held, in the order of their arrival.
func (in *inbox) unsettled() []public.Message {
	messages := make([]public.Message, 0, len(in.held))
	for _, number := range slices.Sorted(maps.Keys(in.held)) {
		messages = append(messages, in.held[number].message)
	}
	return messages
}

func (in *inbox) add(message public.Message) {
	id := messageID(message)
	offer := service.Message{Source: in.source, ID: id, PublishedAt: believable(message.PublishedAt), Body: message.Body}.Offer()
	in.arrived++
	added := &letter{message: message, id: id, offer: offer, number: in.arrived}
	in.held[added.number] = added
	in.bytes += len(message.Body)
	tenant := strings.TrimSpace(offer.Event.TenantID)
	in.setLine(tenant, append(in.lines[tenant], added))
}

func (in *inbox) setLine(tenant string, letters []*letter) {
	if _, waiting := in.lines[tenant]; !waiting {
		in.tenants = append(in.tenants, tenant)
	}
	in.lines[tenant] = letters
}

// startRuns begins to store the messages of the tenants whose turn it is.
func (in *inbox) startRuns(ctx context.Context) {
	next, share := in.Next(in.tenants)
	if len(next) == 0 {
		return
	}
	rest, room := map[string][]*letter{}, TurnBytes
	for _, tenant := range next {
		run, line := &letterRun{Tenant: tenant}, in.lines[tenant]
		for _, letter := range line[:min(len(line), share.Events)] {
			if run.bytes > 0 && run.bytes+len(letter.message.Body) > share.Bytes {
				break
			}
			run.Add(letter, letter.offer, len(letter.message.Body))
		}
		rest[tenant] = line[len(run.Items):]
		delete(in.lines, tenant)
		room -= run.bytes
		in.Start(ctx, run)
		if room <= 0 {
			break
		}
	}
	in.tenants = slices.DeleteFunc(in.tenants, func(tenant string) bool { return in.lines[tenant] == nil })
	for _, tenant := range next {
		if len(rest[tenant]) > 0 {
			in.setLine(tenant, rest[tenant])
		}
	}
}

// settle returns the messages that the broker may forget. Those of a run that failed go back to the head of their line.
func (in *inbox) settle(runs []*letterRun) (settled []*letter, err error) {
	for _, run := range runs {
		if run.Err != nil {
			in.setLine(run.Tenant, append(run.Items, in.lines[run.Tenant]...))
			err = cmp.Or(err, run.Err)
			continue
		}
		for _, letter := range run.Items {
			delete(in.held, letter.number)
			in.bytes -= len(letter.message.Body)
		}
		settled = append(settled, run.Items...)
	}
	return settled, err
}
