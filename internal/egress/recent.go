package egress

import "container/list"

// recent keeps the values that were used last. The caller locks it.
type recent[K comparable, V any] struct {
	capacity int
	order    list.List // of keys, the latest first
	entries  map[K]recentEntry[V]
}

type recentEntry[V any] struct {
	value V
	place *list.Element
}

func newRecent[K comparable, V any](capacity int) *recent[K, V] {
	return &recent[K, V]{capacity: capacity, entries: map[K]recentEntry[V]{}}
}

// get returns the zero value if there is none.
func (r *recent[K, V]) get(key K) V {
	entry, found := r.entries[key]
	if found {
		r.order.MoveToFront(entry.place)
	}
	return entry.value
}

// put returns the value that it has replaced or pushed out, or the zero value.
func (r *recent[K, V]) put(key K, value V) V {
	leaving, found := r.entries[key]
	if found {
		r.order.Remove(leaving.place)
	} else if len(r.entries) == r.capacity {
		oldest, _ := r.order.Remove(r.order.Back()).(K)
		leaving = r.entries[oldest]
		delete(r.entries, oldest)
	}
	r.entries[key] = recentEntry[V]{value, r.order.PushFront(key)}
	return leaving.value
}
