package matmulbnb4_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/tensor"
)

func devices() map[string]device.Info {
	with := func(memory int, features ...string) device.Info {
		d := device.Baseline()
		d.Limits["maxComputeWorkgroupStorageSize"] = memory
		d.Features, d.SubgroupMin, d.SubgroupMax = features, 32, 32
		d.Matrices = []device.Matrix{{Operand: "f16", Result: "f32", M: 16, N: 16, K: 16}}
		return d
	}
	all := []string{device.ShaderF16, device.Subgroups, device.SubgroupMatrix}
	wide := with(48<<10, all...)
	wide.SubgroupMin, wide.SubgroupMax = 64, 64
	return map[string]device.Info{
		"default limits": with(16 << 10), "32 KiB": with(32<<10, device.ShaderF16),
		"matrix units": with(48<<10, all...), "matrix units and default limits": with(16<<10, all...),
		"matrix units and subgroups of 64": wide,
	}
}

// products spans the rows, depths and widths of real models, and their odd neighbours.
func products() []byte {
	var cases []string
	for _, dtype := range []string{"float32", "float16"} {
		for _, m := range []int{1, 2, 5, 7, 9, 16, 17, 25, 36, 37, 65, 73, 129, 145, 300, 512, 2000} {
			for _, size := range [][2]int{{64, 64}, {896, 4864}, {1023, 257}, {4096, 4096}, {4104, 4097}, {14336, 4096}} {
				k, n := size[0], size[1]
				cases = append(cases, fmt.Sprintf(`{"name": "%[1]s-%[2]dx%[3]dx%[4]d",
					"attrs": {"K": %[3]d, "N": %[4]d, "block_size": 16, "quant_type": 1},
					"inputs": {"aT": {"dtype": %[1]q, "shape": [%[2]d, %[3]d]}, "bT": {"dtype": "uint8", "shape": [%[5]d]},
					"absmaxT": {"dtype": %[1]q, "shape": [%[6]d]}}}`, dtype, m, k, n, k*n/2+1, k*n/16+1))
			}
		}
	}
	return []byte(`{"op": "MatMulBnb4", "cases": [` + strings.Join(cases, ",") + `]}`)
}

// A default whose tunables broke its own conditions would quietly give way to one that is right but slow.
func TestLargeCasesKeepTheirFastVariants(t *testing.T) {
	lib, problems := library.Load()
	s := suite.New(lib, "")
	s.AddBuiltin()
	s.Add(suite.File{Name: "products", Data: products()})
	if err := append(problems, s.Problems...).Err(); err != nil {
		t.Fatal(err)
	}
	const large = 1 << 20
	for name, d := range devices() {
		for _, call := range s.Calls {
			if plan.Fits(call, d) != nil || call.Bytes+call.Flops < large || len(lib.Find(call.Case.Op).Variants) == 1 {
				continue
			}
			chosen := runner.Ranking(runner.Survey(lib.Find(call.Case.Op), call, d))[0]
			if chosen.Err != nil || chosen.Variant.Name == manifest.Plain {
				t.Errorf("%s: %s gets %s, error %v", name, call.Case.ID(), chosen.Variant.Name, chosen.Err)
			}
			const manyFlops = 1 << 32
			a := call.Case.Tensor("aT")
			if slices.Contains(d.Features, device.SubgroupMatrix) && a != nil && a.DType == tensor.Float16 && call.Flops > manyFlops && chosen.Variant.Name != "matrix" {
				t.Errorf("%s: %s gets %s, not matrix", name, call.Case.ID(), chosen.Variant.Name)
			}
		}
	}
}
