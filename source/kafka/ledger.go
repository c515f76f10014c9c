package kafka

import (
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
)

// ledger knows how far each of this node's partitions may be committed: up to its first message that is not stored.
//
// A partition that goes to another node is forgotten at once, though its messages may still be on their way to the store.
// That keeps the order: the other node starts at the last commit, both store in order, and the second copy is dropped by its id.
type ledger struct {
	mu    sync.Mutex
	lines map[int32]*line
}

// line is one spell of reading a partition.
type line struct {
	next      int64    // the offset that is expected next
	unsettled []*entry // from the first that is not stored
	due       *entry   // the last of those before it, until it is committed
}

// entry is a message's receipt.
type entry struct {
	after   kgo.EpochOffset // what to commit once it and all before it are stored
	settled bool
}

func (l *ledger) begin(partition int32, offset int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines[partition] = &line{next: offset}
}

func (l *ledger) forget(partitions []int32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, partition := range partitions {
		delete(l.lines, partition)
	}
}

// expected returns a negative offset if none is known.
func (l *ledger) expected(partition int32) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if read := l.lines[partition]; read != nil {
		return read.next
	}
	return -1
}

// add notes that reading has come as far as after.
func (l *ledger) add(partition int32, after kgo.EpochOffset) *entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	added := &entry{after: after}
	if read := l.lines[partition]; read != nil {
		read.unsettled = append(read.unsettled, added)
		read.next = after.Offset
	}
	return added
}

func (l *ledger) settle(e *entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	e.settled = true
}

// due returns what may be committed and is not yet.
func (l *ledger) due() map[int32]kgo.EpochOffset {
	l.mu.Lock()
	defer l.mu.Unlock()
	offsets := map[int32]kgo.EpochOffset{}
	for partition, read := range l.lines {
		for len(read.unsettled) > 0 && read.unsettled[0].settled {
			read.due, read.unsettled = read.unsettled[0], read.unsettled[1:]
		}
		if read.due != nil {
			offsets[partition] = read.due.after
		}
	}
	return offsets
}

// committed takes what the last call of due returned.
func (l *ledger) committed(offsets map[int32]kgo.EpochOffset) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for partition := range offsets {
		if read := l.lines[partition]; read != nil {
			read.due = nil
		}
	}
}
