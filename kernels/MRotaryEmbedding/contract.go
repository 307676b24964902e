// Package mrotary has the operators MRotaryEmbedding and RotaryEmbedding, which is the same with one position for each token.
package mrotary

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operators lists the contracts.
var Operators = []*op.Operator{
	{
		Name: "MRotaryEmbedding", Domain: op.MicrosoftDomain, Words: []string{"rope", "rotary"},
		Inputs: inputs, Outputs: outputs,
		Attrs: append([]op.Attr{
			{Name: "mrope_section", Type: op.Ints},
			{Name: "mrope_layout", Default: formula.Num(0)},
		}, sharedAttrs...),
		Contract: bindThreePositions,
		Draw:     drawThreePositions,
	},
	{
		Name: "RotaryEmbedding", Domain: op.MicrosoftDomain, HasNamesake: true, Words: []string{"rope", "rotary"},
		Inputs: inputs, Outputs: outputs, Attrs: sharedAttrs,
		Contract: bindOnePosition,
		Draw:     drawOnePosition,
	},
}

var (
	inputs = []op.Param{
		{Name: "x", ONNX: "input"},
		{Name: "positionIds", ONNX: "position_ids", Index: true},
		{Name: "cos", ONNX: "cos_cache", Weight: true},
		{Name: "sin", ONNX: "sin_cache", Weight: true},
	}
	outputs     = []op.Param{{Name: "y", ONNX: "output"}}
	sharedAttrs = []op.Attr{
		{Name: "interleaved", Default: formula.Num(0)},
		{Name: "rotary_embedding_dim", Default: formula.Num(0)},
		{Name: "num_heads", Default: formula.Num(0)},
		{Name: "scale", Type: op.Float, Default: formula.Num(1)},
		{Name: "is_packed_batching", Default: formula.Num(0)},
	}
)

// call rotates the first 2*pairs of the D channels of each head, for B batches of S tokens.
type call struct {
	B, S, heads, D, pairs, rows int
	tokenStride                 int
	section                     []int
	roundRobin, interleaved     bool
	scale                       float64
	// consecutive says that positionIds has only the position of each batch's first token.
	consecutive bool
	// wideTables have room for half a head in each row. ONNX Runtime still finds a row every `pairs` elements.
	wideTables bool
	// roundedTables says that a kernel may round the scaled tables to float16, as ONNX Runtime does.
	roundedTables bool
}

func bindThreePositions(b *op.Binder) {
	m := call{roundRobin: b.OneOf("mrope_layout", 0, 1) == 1}
	section, err := b.Case.Attrs["mrope_section"].IntList()
	if err != nil || len(section) != 3 || slices.Min(section) < 0 || slices.Max(section) > tensor.MaxElements {
		b.BadAttr("mrope_section", "must be three whole numbers, none negative, not %s", b.Case.Attrs["mrope_section"])
	}
	if !m.readSizes(b, false) {
		return
	}
	if total := section[0] + section[1] + section[2]; total != m.pairs {
		b.BadAttr("mrope_section", "must add up to the %d rotated pairs, not to %d", m.pairs, total)
	}
	b.Shape(b.Input("positionIds"), 3, m.B, m.S)
	m.section = section
	m.define(b)
}

func bindOnePosition(b *op.Binder) {
	var m call
	if !m.readSizes(b, true) {
		return
	}
	m.scale = 1 // ONNX Runtime takes the attribute, and ignores it
	positions := b.Input("positionIds")
	m.consecutive = len(positions.Shape) < 2 && positions.Count() == 1
	if !m.consecutive {
		b.Shape(positions, m.B, m.S)
	}
	m.section, m.wideTables = []int{m.pairs, 0, 0}, b.Input("cos").Shape[1] == m.D/2
	m.define(b)
}

// readSizes reports whether the shapes of x and cos make sense. With headsFromTables,
// a case of rank 3 may leave out num_heads if it rotates whole heads.
func (m *call) readSizes(b *op.Binder, headsFromTables bool) bool {
	m.interleaved, m.scale = b.Integer("interleaved") == 1, b.Float32("scale")
	rotary, numHeads := b.Between("rotary_embedding_dim", 0, tensor.MaxElements), b.Between("num_heads", 0, tensor.MaxElements)
	x := b.Input("x", op.FloatTypes...)
	b.Input("positionIds", op.IndexTypes...)
	b.InputLike("sin", x)
	cos := b.InputLike("cos", x)
	if len(cos.Shape) != 2 {
		b.BadTensor(cos, "shape", "must be [rows, pairs], not %s", cos.Shape)
	}
	if !b.OK() {
		return false
	}
	if D := 2 * cos.Shape[1]; headsFromTables && numHeads == 0 && rotary == 0 && D > 0 && x.Shape.Last()%D == 0 {
		numHeads = x.Shape.Last() / D
	}
	m.rows = cos.Shape[0]
	m.splitHeads(b, x, numHeads, rotary)
	return b.OK()
}

func (m *call) define(b *op.Binder) {
	x, cos, sin, section := b.Input("x"), b.Input("cos"), b.Input("sin"), m.section
	if packed := b.Integer("is_packed_batching") == 1; m.S > m.rows && !packed {
		b.BadTensor(cos, "shape", "has %d rows for %d tokens; that needs is_packed_batching", m.rows, m.S)
	}
	if !m.wideTables {
		b.Shape(cos, m.rows, m.pairs)
	}
	b.Shape(sin, cos.Shape...)
	b.Output("y", x.DType, x.Shape)

	m.roundedTables = x.DType == tensor.Float16 && m.scale != 1
	b.Define(map[string]int{
		"B": m.B, "S": m.S, "heads": m.heads, "D": m.D, "pairs": m.pairs, "rows": m.rows,
		"section0": section[0], "section1": section[1], "section2": section[2],
		"tokenStride": m.tokenStride, "headStride": m.headStride(),
	}, map[string]bool{
		"roundRobin": m.roundRobin, "interleaved": m.interleaved, "consecutive": m.consecutive, "roundedTables": m.roundedTables,
	})
	b.Sizes["scale"] = formula.Num(m.scale)
	b.Bytes = b.SizeOf("x", "y", "positionIds") + 2*float64(x.DType.Bytes(min(m.B*m.S, m.rows)*m.pairs))
	b.Flops = 6 * float64(m.B*m.S*m.heads*m.pairs)
	table := gen.Spec{Kind: gen.Uniform, Min: -1, Max: 1}
	b.Valid["positionIds"], b.Valid["cos"], b.Valid["sin"] = op.IndicesBelow(m.rows), table, table
	if m.consecutive {
		b.Valid["positionIds"] = op.IndicesBelow(m.rows - m.S + 1)
	}
	b.Terms, b.Reference = 2, m.reference
}

// splitHeads reads the sizes from either layout of x.
func (m *call) splitHeads(b *op.Binder, x *casefile.Tensor, numHeads, rotary int) {
	switch s := x.Shape; {
	case len(s) != 3 && len(s) != 4:
		b.BadTensor(x, "shape", "must be [B, heads, S, D] or [B, S, heads*D], not %s", s)
	case numHeads == 0 && (len(s) == 3 || rotary > 0):
		b.BadAttr("num_heads", "must be given when x has rank 3 or rotary_embedding_dim is set")
	case len(s) == 4:
		m.B, m.heads, m.S, m.D, m.tokenStride = s[0], s[1], s[2], s[3], s[3]
	case s[2]%numHeads != 0:
		b.BadAttr("num_heads", "%d does not divide the %d channels of x", numHeads, s[2])
	default:
		m.B, m.S, m.heads, m.D, m.tokenStride = s[0], s[1], numHeads, s[2]/numHeads, s[2]
	}
	if rotary == 0 {
		rotary = m.D
	}
	if b.OK() && (rotary%2 != 0 || rotary > m.D) {
		b.BadAttr("rotary_embedding_dim", "the %d rotated channels must be even and at most the head's %d", rotary, m.D)
	}
	m.pairs = rotary / 2
}

func (m *call) headStride() int {
	if m.tokenStride == m.D {
		return m.S * m.D
	}
	return m.D
}

func (m *call) stream(pair int) int {
	switch {
	case m.roundRobin && pair/3 < m.section[pair%3]:
		return pair % 3
	case m.roundRobin, pair < m.section[0]:
		return 0
	case pair < m.section[0]+m.section[1]:
		return 1
	}
	return 2
}

func (m *call) position(positions *gen.Reader, pair, token int) float64 {
	if m.consecutive {
		return positions.At(0) + float64(token%m.S)
	}
	return positions.At(m.stream(pair)*m.B*m.S + token)
}

func (m *call) reference(in op.Inputs, _ string) func(int) op.Element {
	x, positions, cos, sin := in("x"), in("positionIds"), in("cos"), in("sin")
	return func(i int) op.Element {
		channel := i % m.D
		if channel >= 2*m.pairs {
			return op.Element{Value: x.At(i), Exact: true}
		}
		pair, upper, distance := channel%m.pairs, channel >= m.pairs, m.pairs
		if m.interleaved {
			pair, upper, distance = channel/2, channel%2 == 1, 1
		}
		token := i/(m.heads*m.S*m.D)*m.S + i/m.tokenStride%m.S
		position := m.position(positions, pair, token)
		if position < 0 || position >= float64(m.rows) {
			return op.Element{Value: x.At(i), Exact: true}
		}
		c, s := m.scale*cos.At(int(position)*m.pairs+pair), -m.scale*sin.At(int(position)*m.pairs+pair)
		if upper {
			s, distance = -s, -distance
		}
		own, partner := x.At(i), x.At(i+distance)
		var y op.Sum
		y.Add(own * c)
		y.Add(partner * s)
		e := y.Element(2)
		if m.roundedTables {
			e.Slack += op.HalfRounding*y.Magnitude + math.Abs(own)*op.IfSubnormal(c) + math.Abs(partner)*op.IfSubnormal(s)
		}
		return e
	}
}
