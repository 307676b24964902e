package gatherquantized

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
)

func draw(d *random.Drawer) {
	s := d.Sizes(2*random.SmallElements, random.LargeElements, 600, random.Pick(d, 1, 1, 1, 5), 4200)
	count, middle, cols := s[0], s[1], s[2]
	rows := d.TableRows(max(min(300, random.LargeElements/(middle*cols)), 1), middle*cols)
	d.SometimesEmpty(&count, &count, &rows, &cols)
	bits, blockSize := random.Pick(d, 2, 4, 4, 8), random.Pick(d, 16, 32, 32, 64, 128, 256, 1024)
	dtype, perElement, table := tensor.Uint8, 8/bits, []int{rows, cols}
	if middle > 1 || d.OneIn(10) {
		table = []int{rows, middle, cols}
	}
	rank := len(table)
	gatherAxis, quantizeAxis := 0, rank-1
	if !d.Common {
		dtype, bits, perElement = random.Pick(d, tensor.Int4, tensor.Uint4), 4, 1
		gatherAxis, quantizeAxis = d.IntN(rank), d.IntN(rank)
		table[0], table[gatherAxis] = table[gatherAxis], table[0]
	}
	table[rank-1] = tensor.CeilDiv(table[rank-1], perElement) * perElement
	along := func(axis, n int) []int { return slices.Replace(slices.Clone(table), axis, axis+1, n) }
	blocks := tensor.CeilDiv(table[quantizeAxis], blockSize)

	d.Attr("bits", bits, 4)
	d.Attr("block_size", blockSize, 128)
	d.Attr("gather_axis", gatherAxis-random.Pick(d, 0, 0, rank), 0)
	d.Attr("quantize_axis", quantizeAxis-random.Pick(d, 0, 0, rank), 1)
	d.Input("dataT", dtype, along(rank-1, table[rank-1]/perElement)...)
	d.Input("scalesT", d.FloatType(), along(quantizeAxis, blocks)...)
	d.Unbounded = append(d.Unbounded, "scalesT")
	if scales := d.Inputs["scalesT"]; d.OneIn(4) {
		scales.Min, scales.Max = new(-1), new(1)
		d.Inputs["scalesT"] = scales
	}
	if d.OneIn(2) {
		d.Input("zeroPointsT", dtype, along(quantizeAxis, tensor.CeilDiv(blocks, perElement))...)
	}
	if count == 1 && d.OneIn(2) {
		d.Indices("indicesT", rows)
	} else {
		d.Indices("indicesT", rows, d.Factors(count)...)
	}
}
