package kernels_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/tensor/gen"
)

// products spans the rows, depths and widths of real models, and their odd neighbours, for the whole family.
func products(t *testing.T) (calls []*op.Call) {
	for i, m := range []int{1, 2, 5, 7, 9, 16, 17, 25, 36, 37, 65, 73, 129, 145, 300, 512, 2000} {
		for j, size := range [][2]int{{64, 64}, {896, 4864}, {1023, 257}, {4096, 4096}, {4104, 4097}, {14336, 4096}} {
			k, n, bits, blockSize := size[0], size[1], 2<<((i+j)%3), 16<<(i%2)
			blocks := (k + blockSize - 1) / blockSize
			dtype := []string{"f32", "f16"}[(i/2+j)%2]
			for name, words := range map[string]string{
				"MatMul": fmt.Sprintf("a:T:[%d,%d] b:T:[%[2]d,%d]", m, k, n),
				"MatMulBnb4": fmt.Sprintf("K=%d N=%d block_size=16 quant_type=1 aT:T:[%d,%[1]d] bT:u8:[%[4]d] absmaxT:T:[%d]",
					k, n, m, k*n/2+1, k*n/16+1),
				"MatMulNBits": fmt.Sprintf("K=%d N=%d block_size=%d bits=%d aT:T:[%d,%[1]d] bT:u8:[%d,%[6]d,%d] scalesT:T:[%[2]d,%[6]d]",
					k, n, blockSize, bits, m, blocks, blockSize*bits/8),
			} {
				calls = append(calls, optest.Words{Op: name}.Call(t, strings.ReplaceAll(words, ":T:", ":"+dtype+":")))
			}
		}
	}
	return calls
}

// A default whose tunables broke its own conditions would quietly give way to one that is right but slow.
func TestProductsKeepTheirFastVariants(t *testing.T) {
	profiles := devicetest.Profiles()
	narrow, wide := profiles["nvidia"], profiles["nvidia"]
	narrow.Limits = device.Baseline().Limits
	wide.SubgroupMin, wide.SubgroupMax = 64, 64
	devices := map[string]device.Info{
		"default limits": device.Baseline(), "apple": profiles["apple"],
		"nvidia": profiles["nvidia"], "nvidia with default limits": narrow, "nvidia with subgroups of 64": wide,
	}

	for _, call := range products(t) {
		for name, d := range devices {
			if plan.Fits(call, d) != nil {
				continue
			}
			chosen := runner.Ranking(runner.Survey(optest.Library().Find(call.Case.Op), call, d))[0]
			got, want := chosen.Variant.Name, ""
			switch rows := call.Sizes["M"].Num; {
			case rows == 1 && call.Case.Op != "MatMul" && call.Sizes["K"].Num <= 2048:
				want = "one-row"
			case rows == 2:
				want = "few-rows"
			case strings.HasPrefix(name, "nvidia") && call.MatrixUnits && call.Flops > 1<<30:
				want = "matrix"
			}
			if chosen.Err != nil || got == manifest.Plain || want != "" && got != want {
				t.Errorf("%s: %s gets %s, want %q; error %v", name, call.Case.Signature(), got, want, chosen.Err)
			}
		}
	}
}

// The tile's depth must leave room for the padding, which differs with the direction in which the weights lie.
func TestEveryTileOfTheMatrixUnitsFitsItsMemory(t *testing.T) {
	for _, memory := range []int{16 << 10, 32 << 10, 48 << 10} {
		d := devicetest.Profiles()["nvidia"]
		d.Units, d.Limits["maxComputeWorkgroupStorageSize"] = 132, memory
		for m := 5; m < 300; m += 32 {
			for n := 512; n <= 8192; n += 512 {
				call := optest.Words{Op: "MatMul"}.Call(t, fmt.Sprintf("a:f16:[%d,768] b:f16:[768,%d]", m, n))
				for _, o := range runner.Survey(optest.Library().Find("MatMul"), call, d) {
					if o.Variant.Name == "matrix" && o.Err != nil {
						t.Errorf("%s with %d bytes: %v", call.Case.Signature(), memory, o.Err)
					}
				}
			}
		}
	}
}

func TestEveryKindOfDenseTileMeetsItsConditions(t *testing.T) {
	var calls []*op.Call
	for _, m := range []int{1, 17, 50, 197, 1500} {
		for _, k := range []int{1, 9, 100, 768, 3072} {
			for _, n := range []int{5, 49, 384, 3000} {
				calls = append(calls,
					optest.Words{Op: "MatMul"}.Call(t, fmt.Sprintf("a:f32:[%d,%d] b:f32:[%[2]d,%d]", m, k, n)),
					optest.Words{Op: "MatMulInteger"}.Call(t, fmt.Sprintf("a:uint8:[%d,%d] b:int8:[%[2]d,%d]", m, 2*k, n)),
					optest.Words{Op: "ConvInteger"}.Call(t, fmt.Sprintf("x:uint8:[1,%d,%d] w:int8:[%d,%[1]d,1]", k, n, m)),
					optest.Words{Op: "Conv"}.Call(t, fmt.Sprintf("strides=[2] x:f16:[1,%d,%d] w:f16:[%d,%[1]d,1]", k, 2*n, m)))
			}
		}
	}
	for _, size := range []struct{ units, memory int }{{132, 48 << 10}, {10, 32 << 10}} {
		d := device.Baseline()
		d.Units, d.Limits["maxComputeWorkgroupStorageSize"] = size.units, size.memory
		for _, call := range calls {
			for _, o := range runner.Survey(optest.Library().Find(call.Case.Op), call, d) {
				if o.Variant.Name == "tiled" && o.Err != nil {
					t.Errorf("%s on %+v: %v", call.Case.Signature(), size, o.Err)
				}
			}
		}
	}
}

// A last round of workgroups that leaves most units idle, or a tile that is half outside the output, can cost a third of the speed or more.
func TestTilesFitTheUnitsAndTheOutput(t *testing.T) {
	const nBits = "K=1536 N=8960 block_size=32 bT:u8:[8960,48,16] scalesT:f16:[8960,48] "
	d := devicetest.Profiles()["nvidia"]
	d.Units = 132
	for _, row := range []struct {
		op, words string
		columns   int
	}{
		{"MatMulNBits", nBits + "aT:f16:[2,1536]", 72}, // 125 workgroups
		{"MatMulNBits", nBits + "aT:f16:[5,1536]", 72},
		{"MatMul", "a:f32:[8192,2048] b:f32:[2048,32]", 32},
		{"MatMul", "a:f32:[16,512,512] b:f32:[16,512,64]", 64},
		{"MatMul", "a:f32:[4096,512] b:f32:[512,192]", 64},
	} {
		call := optest.Words{Op: row.op}.Call(t, row.words)
		p, err := plan.Build(runner.Ranking(runner.Survey(optest.Library().Find(row.op), call, d))[0].Request)
		if err != nil {
			t.Fatal(err)
		}
		if got := 4 * p.Tunables["quads"] * p.Tunables["columnLanes"]; got != row.columns {
			t.Errorf("%s gets tiles of %v columns, want %v", call.Case.Signature(), got, row.columns)
		}
	}
}

func TestInt8IsTheDefaultOnlyWherePermittedAndFaster(t *testing.T) {
	product := optest.Words{Op: "MatMulNBits", Base: "K=2048 N=2048 block_size=32 accuracy_level=4 aT:f16:[512,2048] bT:u8:[2048,64,16] scalesT:f16:[2048,64]"}
	withMatrices := devicetest.Profiles()["nvidia"]
	withMatrices.Units, withMatrices.FastInt8, withMatrices.Features = 132, true, append(withMatrices.Features, device.Int8)
	fast := withMatrices
	fast.Matrices = nil
	slow, without, least := fast, fast, fast
	slow.FastInt8, without.Features, least.Limits = false, nil, device.Baseline().Limits

	expected := product.Call(t, "")
	expected.Case.Outputs[0].Data = &gen.Spec{Kind: gen.File}
	for name, row := range map[string]struct {
		call   *op.Call
		device device.Info
		want   string
	}{
		"permitted":        {product.Call(t, ""), fast, "int8"},
		"default limits":   {product.Call(t, ""), least, "int8"},
		"float32":          {product.Call(t, "aT:f32:[512,2048] scalesT:f32:[2048,64]"), withMatrices, "int8"},
		"matrix units":     {product.Call(t, ""), withMatrices, "matrix"},
		"another level":    {product.Call(t, "accuracy_level=3"), fast, "tiled"},
		"spelled out":      {product.Call(t, ""), slow, "tiled"},
		"turned off":       {product.Call(t, ""), without, "tiled"},
		"expected outputs": {expected, fast, "tiled"},
		"few rows":         {product.Call(t, "aT:f16:[8,2048]"), fast, "few-rows"},
	} {
		got := runner.Ranking(runner.Survey(optest.Library().Find("MatMulNBits"), row.call, row.device))[0]
		if got.Err != nil || got.Variant.Name != row.want {
			t.Errorf("%s: got %s, want %s; error %v", name, got.Variant.Name, row.want, got.Err)
		}
	}
}
