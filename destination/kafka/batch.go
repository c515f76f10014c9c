package kafka

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/destination"
)

// Where the parts of a record batch end: https://kafka.apache.org/documentation/#recordbatch
const (
	lengthEnd   = 12
	checksumEnd = 21
)

// record is a message on its way to a partition.
type record struct {
	message   *destination.Message
	result    *destination.Result
	partition int32
	// misdirected is set if it failed in a way that a fresh layout may mend.
	misdirected bool
}

// encodeBatch returns one partition's records as a batch without compression, so that a message's size is what counts.
func encodeBatch(records []*record, now time.Time) []byte {
	batch := kmsg.RecordBatch{
		PartitionLeaderEpoch: -1,
		Magic:                2,
		LastOffsetDelta:      int32(len(records) - 1),
		FirstTimestamp:       now.UnixMilli(),
		MaxTimestamp:         now.UnixMilli(),
		ProducerID:           -1,
		ProducerEpoch:        -1,
		FirstSequence:        -1,
		NumRecords:           int32(len(records)),
	}
	var scratch []byte
	for i, r := range records {
		encoded := kmsg.Record{OffsetDelta: int32(i), Value: r.message.Body, Headers: headersOf(r.message)}
		if r.message.OrderingKey != "" {
			encoded.Key = []byte(r.message.OrderingKey)
		}
		scratch = encoded.AppendTo(scratch[:0])
		content := scratch[1:] // after a length of zero
		batch.Records = append(binary.AppendVarint(batch.Records, int64(len(content))), content...)
	}
	raw := batch.AppendTo(nil)
	binary.BigEndian.PutUint32(raw[lengthEnd-4:], uint32(len(raw)-lengthEnd))
	binary.BigEndian.PutUint32(raw[checksumEnd-4:], crc32.Checksum(raw[checksumEnd:], crc32.MakeTable(crc32.Castagnoli)))
	return raw
}

func headersOf(message *destination.Message) []kmsg.Header {
	var headers []kmsg.Header
	for _, name := range slices.Sorted(maps.Keys(message.Header)) {
		for _, value := range message.Header[name] {
			headers = append(headers, kmsg.Header{Key: name, Value: []byte(value)})
		}
	}
	return headers
}
