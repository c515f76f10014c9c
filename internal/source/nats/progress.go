package nats

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/internal/service"
)

// progress follows how far the stream has been read, so that a consumer which is deleted can be made again at that
// place. Reading from the start would bring back the events of deleted tenants, and those past their retention.
type progress struct {
	reached, saved service.Bookmark

	// The server's word comes a moment late, so between two looks this node adds the deliveries that it has settled.
	delivery uint64            // the consumer's own sequence at reached
	ahead    map[uint64]uint64 // the stream's sequences of later deliveries that are settled
	unsure   bool              // the server may know better
}

// observe takes the server's word, which covers the other nodes and redeliveries.
func (p *progress) observe(info *jetstream.ConsumerInfo) {
	floor := info.AckFloor
	if info.NumAckPending == 0 {
		floor = info.Delivered
	}
	if epoch := info.Created.Truncate(time.Microsecond); !epoch.Equal(p.reached.Epoch) {
		p.reached, p.delivery, p.ahead = service.Bookmark{Epoch: epoch}, 0, map[uint64]uint64{}
	}
	p.reached.Sequence = max(p.reached.Sequence, int64(floor.Stream), int64(info.Config.OptStartSeq)-1)
	p.delivery = max(p.delivery, floor.Consumer)
	maps.DeleteFunc(p.ahead, func(delivery, _ uint64) bool { return delivery <= p.delivery })
	p.unsure = info.NumAckPending > 0
}

// settle notes a message that is stored or set aside. First deliveries come in the stream's order.
func (p *progress) settle(message *receipt) {
	origin := message.origin
	p.unsure = true
	if message.epoch.Equal(p.reached.Epoch) && origin.NumDelivered == 1 && origin.Sequence.Consumer > p.delivery {
		p.ahead[origin.Sequence.Consumer] = origin.Sequence.Stream
	}
	for p.ahead[p.delivery+1] != 0 {
		p.delivery++
		p.reached.Sequence = max(p.reached.Sequence, int64(p.ahead[p.delivery]))
		delete(p.ahead, p.delivery)
	}
}

// bookmarkName has the subject, since another one has messages before the bookmark that were never read.
func (s *Source) bookmarkName() string {
	return fmt.Sprintf("nats %s %s %s", s.options.Stream, s.options.Consumer, s.options.Subject)
}

func (s *Source) saveProgress(ctx context.Context) error {
	if s.progress.reached == s.progress.saved {
		return nil
	}
	err := s.intake.SaveBookmark(ctx, s.bookmarkName(), s.progress.reached)
	if err == nil {
		s.progress.saved = s.progress.reached
	}
	return err
}

// resumeAt returns the sequence at which a new consumer starts, or zero for the stream's first message.
func (s *Source) resumeAt(ctx context.Context, js jetstream.JetStream) (uint64, error) {
	if err := s.saveProgress(ctx); err != nil {
		return 0, err
	}
	bookmark, err := s.intake.Bookmark(ctx, s.bookmarkName())
	if err != nil || bookmark.Sequence == 0 {
		return 0, err
	}
	stream, err := js.Stream(ctx, s.options.Stream)
	if err != nil {
		return 0, fmt.Errorf("read the stream's info, to resume where the deleted consumer was: %w", err)
	}
	info := stream.CachedInfo()
	isAnother := info.Created.After(bookmark.Epoch) || info.State.LastSeq < uint64(bookmark.Sequence)
	// A work queue has dropped what was read, and lets a consumer start nowhere else.
	if isAnother || info.Config.Retention == jetstream.WorkQueuePolicy {
		return 0, nil
	}
	return uint64(bookmark.Sequence) + 1, nil
}
