package nats

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/google/uuid"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/source"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func offerOf(message jetstream.Msg) *service.Offer {
	origin, err := message.Metadata()
	if err != nil {
		return &service.Offer{Refusal: webhook.Invalid("malformed_body", "", "the message did not come from a stream; publish it to one of the stream's subjects")}
	}
	offer := source.Decode(message.Data())
	offer.PublishedAt = origin.Timestamp
	if offer.Event.ID == "" && offer.IdempotencyKey == "" {
		offer.Event.ID = eventID(origin)
	}
	return offer
}

// eventID is a UUIDv7 that every delivery of a message shares. The time at which the stream took the message tells it
// from one with the same sequence in an earlier stream of the same name. Every release must compute the same id.
func eventID(origin *jetstream.MsgMetadata) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %d %d", origin.Stream, origin.Sequence.Stream, origin.Timestamp.UnixNano()))
	id := uuid.UUID(digest[:16])
	binary.BigEndian.PutUint64(id[:8], uint64(origin.Timestamp.UnixMilli())<<16|0x7000|uint64(binary.BigEndian.Uint16(id[6:]))&0xfff)
	id[8] = id[8]&0x3f | 0x80
	return id.String()
}

func sequenceOf(message jetstream.Msg) uint64 {
	origin, err := message.Metadata()
	if err != nil {
		return 0
	}
	return origin.Sequence.Stream
}
