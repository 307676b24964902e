package tensor

import (
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
)

// Limits on the shapes that a file may state.
const (
	MaxRank     = 16
	MaxElements = 1 << 40
)

// Shape lists a tensor's dimensions. The empty shape is a scalar.
type Shape []int

// Count is the number of elements.
func (s Shape) Count() int {
	n := 1
	for _, d := range s {
		n *= d
	}
	return n
}

// Fits reports whether the dimensions that are not zero multiply to at most
// MaxElements, so that no product of dimensions can overflow.
func (s Shape) Fits() bool {
	n := 1.0
	for _, d := range s {
		n *= float64(max(d, 1))
	}
	return n <= MaxElements
}

// Last is the length of a row: the last dimension, or 1 for a scalar.
func (s Shape) Last() int {
	if len(s) == 0 {
		return 1
	}
	return s[len(s)-1]
}

// Coords turns a flat index into coordinates. An index past the end shows as
// an overflow of the first coordinate.
func (s Shape) Coords(index int) []int {
	coords := make([]int, len(s))
	for axis := len(s) - 1; axis > 0; axis-- {
		d := max(s[axis], 1)
		coords[axis], index = index%d, index/d
	}
	if len(s) > 0 {
		coords[0] = index
	}
	return coords
}

func (s Shape) String() string {
	return "[" + strings.Join(lists.Map(s, strconv.Itoa), ", ") + "]"
}

// CeilDiv is how many blocks of size b it takes to hold a things.
func CeilDiv(a, b int) int { return (a + b - 1) / b }
