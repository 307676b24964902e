package wgsl

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/wgsl/syntax"
)

// Planning scans each unrolled shader several times, so this is most of its cost.
func BenchmarkScan(b *testing.B) {
	code := strings.Repeat("    sum[m][q] = fma(vec4(a[m][j]), w[j][q], sum[m][q]); // one product\n    at += step << 2u;\n", 500)
	b.SetBytes(int64(len(code)))
	for b.Loop() {
		syntax.Scan(code)
	}
}
