package op

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

var mrope = &Operator{
	Name: "MRotaryEmbedding", Domain: "com.microsoft", Words: []string{"rope", "rotary"},
	Inputs: []Param{
		{Name: "x", ONNX: "input"},
		{Name: "positionIds", ONNX: "position_ids"},
		{Name: "cos", ONNX: "cos_cache"},
		{Name: "sin", ONNX: "sin_cache"},
	},
	Outputs: []Param{{Name: "y", ONNX: "output"}},
	Attrs: []Attr{
		{Name: "mrope_section"},
		{Name: "mrope_layout", Default: formula.Num(0)},
		{Name: "interleaved", Default: formula.Num(0)},
		{Name: "rotary_embedding_dim", Default: formula.Num(0)},
		{Name: "num_heads", Default: formula.Num(0)},
		{Name: "scale", Default: formula.Num(1)},
		{Name: "is_packed_batching", Default: formula.Num(0)},
	},
	bind: bindMRope,
}

// mropeCall rotates the first 2*pairs of the D channels of each head, for B batches of S tokens.
type mropeCall struct {
	B, S, heads, D, pairs, rows int
	tokenStride                 int
	section                     []int
	roundRobin, interleaved     bool
	scale                       float64
	// roundedTables says that a kernel may round the scaled tables to float16, as ONNX Runtime does.
	roundedTables bool
}

func bindMRope(b *binder) {
	m := mropeCall{
		roundRobin: b.oneOf("mrope_layout", 0, 1) == 1, interleaved: b.integer("interleaved") == 1,
		scale: float64(float32(b.number("scale"))),
	}
	if math.IsInf(m.scale, 0) {
		b.badAttr("scale", "does not fit in a float32")
	}
	packed := b.integer("is_packed_batching") == 1
	rotary, numHeads := b.between("rotary_embedding_dim", 0, tensor.MaxElements), b.between("num_heads", 0, tensor.MaxElements)
	section, err := b.Case.Attrs["mrope_section"].IntList()
	if err != nil || len(section) != 3 || slices.Min(section) < 0 || slices.Max(section) > tensor.MaxElements {
		b.badAttr("mrope_section", "must be three whole numbers, none negative, not %s", b.Case.Attrs["mrope_section"])
	}
	x, positions := b.input("x", floatTypes...), b.input("positionIds", indexTypes...)
	cos, sin := b.inputLike("cos", x), b.inputLike("sin", x)
	if len(cos.Shape) != 2 {
		b.badTensor(cos, "shape", "must be [rows, pairs], not %s", cos.Shape)
	}
	if b.ok() {
		m.splitHeads(b, x, numHeads, rotary)
	}
	if !b.ok() {
		return
	}

	m.rows, m.section = cos.Shape[0], section
	if total := section[0] + section[1] + section[2]; total != m.pairs {
		b.badAttr("mrope_section", "must add up to the %d rotated pairs, not to %d", m.pairs, total)
	}
	if m.S > m.rows && !packed {
		b.badTensor(cos, "shape", "has %d rows for %d tokens; that needs is_packed_batching", m.rows, m.S)
	}
	b.shape(cos, m.rows, m.pairs)
	b.shape(sin, m.rows, m.pairs)
	b.shape(positions, 3, m.B, m.S)
	b.output("y", x.DType, x.Shape)

	m.roundedTables = x.DType == tensor.Float16 && m.scale != 1
	b.define(map[string]int{
		"B": m.B, "S": m.S, "heads": m.heads, "D": m.D, "pairs": m.pairs, "rows": m.rows,
		"section0": section[0], "section1": section[1], "section2": section[2],
		"tokenStride": m.tokenStride, "headStride": m.headStride(),
	}, map[string]bool{"roundRobin": m.roundRobin, "interleaved": m.interleaved, "roundedTables": m.roundedTables})
	b.Sizes["scale"] = formula.Num(m.scale)
	b.Bytes = b.bytes("x", "y", "positionIds") + 2*float64(x.DType.Bytes(min(m.B*m.S, m.rows)*m.pairs))
	b.Flops = 6 * float64(m.B*m.S*m.heads*m.pairs)
	table := gen.Spec{Kind: gen.Uniform, Min: -1, Max: 1}
	b.Valid["positionIds"], b.Valid["cos"], b.Valid["sin"] = indicesBelow(m.rows), table, table
	b.Terms, b.Reference = 2, m.reference
}

// splitHeads reads the sizes from either layout of x.
func (m *mropeCall) splitHeads(b *binder, x *casefile.Tensor, numHeads, rotary int) {
	switch s := x.Shape; {
	case len(s) != 3 && len(s) != 4:
		b.badTensor(x, "shape", "must be [B, heads, S, D] or [B, S, heads*D], not %s", s)
	case numHeads == 0 && (len(s) == 3 || rotary > 0):
		b.badAttr("num_heads", "must be given when x has rank 3 or rotary_embedding_dim is set")
	case len(s) == 4:
		m.B, m.heads, m.S, m.D, m.tokenStride = s[0], s[1], s[2], s[3], s[3]
	case s[2]%numHeads != 0:
		b.badAttr("num_heads", "%d does not divide the %d channels of x", numHeads, s[2])
	default:
		m.B, m.S, m.heads, m.D, m.tokenStride = s[0], s[1], numHeads, s[2]/numHeads, s[2]
	}
	if rotary == 0 {
		rotary = m.D
	}
	if b.ok() && (rotary%2 != 0 || rotary > m.D) {
		b.badAttr("rotary_embedding_dim", "the %d rotated channels must be even and at most the head's %d", rotary, m.D)
	}
	m.pairs = rotary / 2
}

func (m *mropeCall) headStride() int {
	if m.tokenStride == m.D {
		return m.S * m.D
	}
	return m.D
}

func (m *mropeCall) stream(pair int) int {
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

func (m *mropeCall) reference(in Inputs, _ string) func(int) Element {
	x, positions, cos, sin := in("x"), in("positionIds"), in("cos"), in("sin")
	return func(i int) Element {
		channel := i % m.D
		if channel >= 2*m.pairs {
			return Element{Value: x.At(i), Exact: true}
		}
		pair, upper, distance := channel%m.pairs, channel >= m.pairs, m.pairs
		if m.interleaved {
			pair, upper, distance = channel/2, channel%2 == 1, 1
		}
		token := i/(m.heads*m.S*m.D)*m.S + i/m.tokenStride%m.S
		position := positions.At(m.stream(pair)*m.B*m.S + token)
		if position < 0 || position >= float64(m.rows) {
			return Element{Value: x.At(i), Exact: true}
		}
		c, s := m.scale*cos.At(int(position)*m.pairs+pair), -m.scale*sin.At(int(position)*m.pairs+pair)
		if upper {
			s, distance = -s, -distance
		}
		own, partner := x.At(i), x.At(i+distance)
		var y sum
		y.add(own * c)
		y.add(partner * s)
		e := y.element(2)
		if m.roundedTables {
			const subnormalRounding = 0x1p-25
			e.Slack += halfRounding*y.magnitude + subnormalRounding*(math.Abs(own)+math.Abs(partner))
		}
		return e
	}
}
