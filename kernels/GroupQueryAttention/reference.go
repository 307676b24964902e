package attention

import (
	"math"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/kernels/internal/attend"
)

// reference computes outputs in float64. Elements of one head follow each other, and
// heads share their keys, so it keeps the last head's weights and the rows that it has read.
type reference struct {
	*call
	query, key, value  headReader
	pastKey, pastValue *gen.Reader
	seqlens, cos, sin  *gen.Reader
	bias               *gen.Reader

	row func(id int) cacheRow // remembers readRow
}

// headReader reads the new heads of one kind.
type headReader struct {
	source
	values, normWeights *gen.Reader
}

// cacheRow is a key and its value.
type cacheRow struct {
	key   attend.Vector
	value []float32
}

// mostCachedChannels keeps the rows that a reference holds to about 40 MB.
const mostCachedChannels = 3 << 20

func (c *call) reference(in op.Inputs, output string) func(int) op.Element {
	query, key, value := c.sources()
	r := &reference{
		call:  c,
		query: headReader{query, in(query.tensor), in("qNormWeightT")},
		key:   headReader{key, in(key.tensor), in("kNormWeightT")},
		value: headReader{value, in(value.tensor), nil},

		pastKey: in("pastKeyT"), pastValue: in("pastValueT"),
		seqlens: in("seqlensKT"), cos: in("cosCacheT"), sin: in("sinCacheT"), bias: in("attentionBiasT"),
	}
	r.row = op.RememberUpTo(mostCachedChannels/c.D, r.readRow)
	switch output {
	case "presentKeyT":
		return r.present(r.pastKey, func(token, head, position int) []op.Element { return r.prepare(r.key, token, head, position) })
	case "presentValueT":
		return r.present(r.pastValue, func(token, head, _ int) []op.Element { return r.read(r.value, token, head) })
	}
	if c.blind {
		return func(int) op.Element { return op.Element{Exact: true} }
	}
	weights := op.RememberUpTo(1, r.weigh)
	return func(i int) op.Element { return weights(i / c.D).Channel(i % c.D) }
}

// pastTokens is also the position of a batch's first new token.
func (r *reference) pastTokens(batch int) int { return int(r.seqlens.At(batch)) + 1 - r.S }

// read gives a new head as it is. Tokens are counted through all batches.
func (r *reference) read(from headReader, token, head int) []op.Element {
	x := make([]op.Element, r.D)
	for i := range x {
		x[i] = op.Element{Value: from.values.At(token*from.stride + from.offset + head*r.D + i), Exact: true}
	}
	return x
}

// prepare gives a new query or key, normalised and rotated.
func (r *reference) prepare(from headReader, token, head, position int) []op.Element {
	x := r.read(from, token, head)
	if r.normed {
		squares := 0.0
		for _, e := range x {
			squares += e.Value * e.Value
		}
		for i, e := range x {
			value := e.Value / math.Sqrt(squares/float64(r.D)+r.epsilon) * from.normWeights.At(i)
			x[i] = op.Element{Value: value, Slack: r.keySlack(math.Abs(value))}
		}
	}
	for pair := range r.pairs {
		low, high := pair, pair+r.pairs
		if r.interleaved {
			low, high = 2*pair, 2*pair+1
		}
		a, b := x[low].Value, x[high].Value
		cos, sin := r.cos.At(position*r.pairs+pair), r.sin.At(position*r.pairs+pair)
		x[low] = op.Element{Value: a*cos - b*sin, Slack: r.keySlack(math.Abs(a*cos) + math.Abs(b*sin))}
		x[high] = op.Element{Value: b*cos + a*sin, Slack: r.keySlack(math.Abs(b*cos) + math.Abs(a*sin))}
	}
	return x
}

// present gives the elements of a present cache, from the past one and the new heads.
func (r *reference) present(past *gen.Reader, newHead func(token, head, position int) []op.Element) func(int) op.Element {
	newRow := op.RememberUpTo(1, func(row int) []op.Element {
		batch, position := row/r.capacity/r.G, row%r.capacity
		return newHead(batch*r.S+position-r.pastTokens(batch), row/r.capacity%r.G, position)
	})
	return func(i int) op.Element {
		head, position := i/r.D/r.capacity, i/r.D%r.capacity
		switch first := r.pastTokens(head / r.G); {
		case position >= first && position < first+r.S:
			return newRow(i / r.D)[i%r.D]
		case position < first || r.inPlace:
			return op.Element{Value: past.At((head*r.P+position)*r.D + i%r.D), Exact: true}
		}
		return op.Element{Exact: true}
	}
}

// readRow gives a row of the present cache, not rounded. Rows are counted through all batches and heads.
func (r *reference) readRow(id int) cacheRow {
	batch, head, position := id/r.capacity/r.G, id/r.capacity%r.G, id%r.capacity
	key, value := make([]float64, r.D), make([]float32, r.D)
	if token := position - r.pastTokens(batch); token >= 0 {
		key = valuesOf(r.prepare(r.key, batch*r.S+token, head, position))
		for i, e := range r.read(r.value, batch*r.S+token, head) {
			value[i] = float32(e.Value)
		}
	} else {
		start := ((batch*r.G+head)*r.P + position) * r.D
		for i := range key {
			key[i], value[i] = r.pastKey.At(start+i), float32(r.pastValue.At(start+i))
		}
	}
	return cacheRow{attend.NewVector(key), value}
}

func valuesOf(elements []op.Element) []float64 {
	return lists.Map(elements, func(e op.Element) float64 { return e.Value })
}

// weigh computes the softmax of one of the output's B*S*H heads.
func (r *reference) weigh(outputHead int) *attend.Softmax {
	token, head := outputHead/r.H, outputHead%r.H
	batch := token / r.S
	position := r.pastTokens(batch) + token%r.S
	query := attend.NewVector(valuesOf(r.prepare(r.query, token, head, position)))
	s := &attend.Softmax{Float16: r.float16, Keys: make([]attend.Key, r.seenBy(position))}
	scoring := attend.Scoring{Scale: r.scale, Softcap: r.softcap, Float16: r.float16}
	biasRow := batch*r.biasBatchStride + head*r.biasHeadStride + token%r.S*r.biasTokenStride
	firstRow := (batch*r.G + head/(r.H/r.G)) * r.capacity
	for i := range s.Keys {
		row, bias := r.row(firstRow+position-i), 0.0
		if r.hasBias {
			bias = max(r.bias.At(biasRow+position-i), -math.MaxFloat32) // a mask may be infinite
		}
		s.Keys[i] = scoring.Score(query, row.key, r.drifts(i <= token%r.S), bias)
		s.Keys[i].Value = row.value
	}
	s.Normalise()
	return s
}
