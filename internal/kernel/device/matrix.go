package device

import "example.com/wgslbench/internal/text/formula"

// Matrix is a product that the matrix units offer: M by K times K by N.
type Matrix struct {
	Operand string `json:"operand"`
	Result  string `json:"result"`
	M       int    `json:"m"`
	N       int    `json:"n"`
	K       int    `json:"k"`
}

// usable tells whether the device was opened with the features that a product needs.
func (d Info) usable(m Matrix) bool {
	return d.Has(SubgroupMatrix) && d.Has(Subgroups) && (d.Has(ShaderF16) || m.Operand != "f16" && m.Result != "f16")
}

// LargestMatrix is the largest usable product with these WGSL types, or the zero Matrix.
func (d Info) LargestMatrix(operand, result string) Matrix {
	var best Matrix
	for _, m := range d.Matrices {
		if m.Operand == operand && m.Result == result && d.usable(m) && m.M*m.N*m.K > best.M*best.N*best.K {
			best = m
		}
	}
	return best
}

// matrixValues gives manifests all usable products, and the largest for each pair of types.
func (d Info) matrixValues() (all, largest formula.Value) {
	all.Kind = formula.List
	byTypes := formula.Scope{}
	for _, m := range d.Matrices {
		if !d.usable(m) {
			continue
		}
		all.Items = append(all.Items, formula.Value{Kind: formula.List, Items: []formula.Value{
			formula.Str(m.Operand), formula.Str(m.Result), formula.Num(m.M), formula.Num(m.N), formula.Num(m.K),
		}})
		best := d.LargestMatrix(m.Operand, m.Result)
		byTypes[m.Operand+"_"+m.Result] = formula.Ints([]int{best.M, best.N, best.K})
	}
	return all, formula.Nested(byTypes)
}
