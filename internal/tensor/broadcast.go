package tensor

import "slices"

// Broadcast gives the shape that two shapes broadcast to by NumPy's rule, if they do.
func Broadcast(a, b Shape) (joined Shape, ok bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	joined = slices.Clone(a)
	for i, size := range b {
		switch axis := i + len(a) - len(b); {
		case joined[axis] == 1:
			joined[axis] = size
		case size != 1 && size != joined[axis]:
			return nil, false
		}
	}
	return joined, true
}

// BroadcastsTo reports whether a tensor of shape s can stand for one of another shape.
func (s Shape) BroadcastsTo(other Shape) bool {
	joined, ok := Broadcast(s, other)
	return ok && slices.Equal(joined, other)
}

// Strides gives, for each axis of a shape that s broadcasts to, how far a step
// along it moves in a tensor of shape s: 0 where that is broadcast or has size 1.
func (s Shape) Strides(to Shape) []int {
	strides, stride := make([]int, len(to)), 1
	for i, size := range slices.Backward(s) {
		if size != 1 {
			strides[i+len(to)-len(s)] = stride
		}
		stride *= size
	}
	return strides
}
