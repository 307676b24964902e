package attentions

import (
	"math"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/kernels/internal/attend"
)

// These are as in common/attention/masks.wgsl.
const (
	leastBias = -1e30
	unseen    = -2e30
)

// source reads the heads of one kind: the past ones, and the new ones with their bias.
type source struct {
	layout
	heads, width, pastTokens int
	past, values, bias       *gen.Reader
	biasStart                int
}

func (s source) element(batch, head, position, channel int) op.Element {
	if position < s.pastTokens {
		return op.CopyOf(s.past, ((batch*s.heads+head)*s.pastTokens+position)*s.width+channel)
	}
	i := s.start(batch, head, position-s.pastTokens) + channel
	if s.bias == nil || s.biasStart < 0 {
		return op.CopyOf(s.values, i)
	}
	var sum op.Sum
	sum.Add(s.values.At(i))
	sum.Add(s.bias.At(s.biasStart + head*s.width + channel))
	return sum.Element(2)
}

func (s source) row(batch, head, position int) []float64 {
	row := make([]float64, s.width)
	for channel := range row {
		row[channel] = s.element(batch, head, position, channel).Value
	}
	return row
}

func (s source) present(tokens int) func(int) op.Element {
	return func(i int) op.Element {
		row := i / s.width
		return s.element(row/tokens/s.heads, row/tokens%s.heads, row%tokens, i%s.width)
	}
}

// reference computes the output in float64, and keeps the keys and values that it has read.
type reference struct {
	*call
	queries, keys, values source
	mask, paddingMask     *gen.Reader
	head                  func(id int) cachedHead // remembers readHead
}

type cachedHead struct {
	keys   []attend.Vector
	values [][]float32
}

// mostCachedChannels keeps the heads that a reference holds to about 40 MB.
const mostCachedChannels = 3 << 20

func (c *call) reference(in op.Inputs, output string) func(int) op.Element {
	r := &reference{
		call:    c,
		queries: source{c.query, c.H, c.D, 0, nil, in("query"), in("bias"), 0},
		keys:    source{c.key, c.G, c.D, c.P, in("pastKey"), in("key"), in("bias"), c.keyBias},
		values:  source{c.value, c.G, c.Dv, c.P, in("pastValue"), in("value"), in("bias"), c.valueBias},
		mask:    in("mask"), paddingMask: in("paddingMask"),
	}
	r.head = op.RememberUpTo(mostCachedChannels/(c.T*max(c.D, c.Dv)), r.readHead)
	switch output {
	case "presentKey":
		return r.keys.present(c.T)
	case "presentValue":
		return r.values.present(c.T)
	}
	weights := op.RememberUpTo(1, r.weigh)
	return func(i int) op.Element {
		if s := weights(i / c.Dv); s != nil {
			return s.Channel(i % c.Dv)
		}
		return op.Element{}
	}
}

// readHead counts heads through all batches.
func (r *reference) readHead(id int) cachedHead {
	batch, head := id/r.G, id%r.G
	cached := cachedHead{make([]attend.Vector, r.T), make([][]float32, r.T)}
	for position := range r.T {
		cached.keys[position] = attend.NewVector(r.keys.row(batch, head, position))
		cached.values[position] = lists.Map(r.values.row(batch, head, position), func(value float64) float32 { return float32(value) })
	}
	return cached
}

// biasOf is what the masks add to a score.
func (r *reference) biasOf(batch, head, token, position int) (bias float64) {
	if position >= r.maskKeys {
		return unseen
	}
	if r.mask != nil {
		value := r.mask.At(layout(r.maskSteps).start(batch, head, token) + position*r.maskSteps[3])
		isFlag := r.mask.DType() == tensor.Bool
		if isFlag && value == 0 || math.IsInf(value, -1) {
			return unseen
		}
		if !isFlag {
			bias = value
		}
	}
	if r.isPadding(r.paddingMask, batch, token, position) {
		bias += r.padding.filter
	}
	return max(bias, leastBias)
}

// weigh computes the softmax of one of the output's rows. It is nil if the query sees no key.
func (r *reference) weigh(row int) *attend.Softmax {
	batch, head, token := row/(r.H*r.S), row/r.S%r.H, row%r.S
	if r.output == tokensFirst(r.H, r.S, r.Dv) {
		head, token = row%r.H, row/r.H%r.S
	}
	end := r.T
	if r.causal {
		end = min(end, r.P+token+1)
	}
	const drifts = 2 // the query and the key may each be rounded, with their bias or their scale
	query, cached := attend.NewVector(r.queries.row(batch, head, token)), r.head(batch*r.G+head/(r.H/r.G))
	s, seesAny := &attend.Softmax{Float16: r.Float16, Keys: make([]attend.Key, end)}, false
	for position := range s.Keys {
		bias := r.biasOf(batch, head, token, position)
		s.Keys[position] = r.Score(query, cached.keys[position], drifts, bias)
		s.Keys[position].Value, seesAny = cached.values[position], seesAny || bias != unseen
	}
	if !seesAny {
		return nil
	}
	s.Normalise()
	return s
}
