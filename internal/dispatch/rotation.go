package dispatch

import "container/list"

// tenant is the lanes of one tenant that this node holds.
type tenant struct {
	lanes   int
	sending int
	bytes   int // of large payloads in flight
}

// rotation holds the lanes that wait for the same kind of capacity. It goes round tenants, then their lanes.
type rotation struct {
	turns    list.List // of *turn
	byTenant map[*tenant]*list.Element
}

type turn struct {
	tenant *tenant
	lanes  list.List // of *lane
}

// place is where a lane waits.
type place struct {
	rotation *rotation
	element  *list.Element
}

// rotations has one rotation for each kind of demand, so that one which cannot be met delays no other.
type rotations [4 * int(depths) * int(standings)]rotation

func (r *rotations) of(d demand) *rotation {
	i := 4 * (int(d.depth)*int(standings) + int(d.standing))
	if d.bytes > 0 {
		i++
	}
	if d.mayStorm {
		i += 2
	}
	return &r[i]
}

func (r *rotation) join(l *lane) {
	element := r.byTenant[l.tenant]
	if element == nil {
		if r.byTenant == nil {
			r.byTenant = map[*tenant]*list.Element{}
		}
		element = r.turns.PushBack(&turn{tenant: l.tenant})
		r.byTenant[l.tenant] = element
	}
	l.place = place{r, turnOf(element).lanes.PushBack(l)}
}

func (r *rotation) leave(l *lane) {
	element := r.byTenant[l.tenant]
	lanes := &turnOf(element).lanes
	if lanes.Remove(l.place.element); lanes.Len() == 0 {
		r.turns.Remove(element)
		delete(r.byTenant, l.tenant)
	}
	l.place = place{}
}

// first returns the lane whose turn it is, or nil.
func (r *rotation) first() *lane {
	if r.turns.Len() == 0 {
		return nil
	}
	l, _ := turnOf(r.turns.Front()).lanes.Front().Value.(*lane)
	return l
}

// pass gives the turn to the next tenant.
func (r *rotation) pass() { r.turns.MoveToBack(r.turns.Front()) }

func turnOf(element *list.Element) *turn {
	t, _ := element.Value.(*turn)
	return t
}
