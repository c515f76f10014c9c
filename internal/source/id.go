package source

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/google/uuid"

	public "github.com/ulak-webhooks/ulak/source"
)

// messageID is a UUIDv7 that every delivery of a message shares, if it has an identity. The time at which the broker took
// the message tells it from one at the same place in an earlier stream of the same name. Every release must compute the same id.
func messageID(message public.Message) uuid.UUID {
	if message.Identity == "" {
		return uuid.Must(uuid.NewV7())
	}
	at := message.PublishedAt
	if at.IsZero() {
		at = time.Unix(0, 0)
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%s %d", message.Identity, at.UnixNano()))
	id := uuid.UUID(digest[:16])
	binary.BigEndian.PutUint64(id[:8], uint64(at.UnixMilli())<<16|0x7000|uint64(binary.BigEndian.Uint16(id[6:]))&0xfff)
	id[8] = id[8]&0x3f | 0x80
	return id
}

// believable replaces a time that is missing, or that its publisher gave in the wrong unit, with the present.
func believable(publishedAt time.Time) time.Time {
	now := time.Now()
	if publishedAt.Year() < 2000 || publishedAt.After(now.AddDate(1, 0, 0)) {
		return now
	}
	return publishedAt
}
