// Package optest helps to test an operator's contract and reference.
package optest

import (
	"sync"
	"testing"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
)

// Library is the built-in operators.
var Library = sync.OnceValue(func() *library.Library {
	lib, problems := library.Load()
	if err := problems.Err(); err != nil {
		panic(err)
	}
	return lib
})

// Read reads the text of a case file.
func Read(file string) *suite.Suite {
	s := suite.New(Library(), "")
	s.Add(suite.File{Name: "cases.json", Data: []byte(file)})
	return s
}

// Call binds a valid case, given as the members of its JSON object.
func Call(t testing.TB, members string) *op.Call {
	t.Helper()
	return only(t, `{"cases": [{"name": "c", `+members+`}]}`)
}

func only(t testing.TB, file string) *op.Call {
	t.Helper()
	s := Read(file)
	if len(s.Problems) > 0 {
		t.Fatal(s.Problems)
	}
	return s.Calls[0]
}

// Output computes a whole output with the reference.
func Output(call *op.Call, name string) []float64 {
	element, values := call.Reference(call.Readers(nil), name), make([]float64, call.Case.Tensor(name).Count())
	for i := range values {
		values[i] = element(i).Value
	}
	return values
}

// LeastWork wants a call to count these bytes and operations.
func LeastWork(t testing.TB, call *op.Call, bytes, flops float64) {
	t.Helper()
	if call.Bytes != bytes || call.Flops != flops {
		t.Errorf("%s: got %v bytes and %v operations, want %v and %v", call.Case.Signature(), call.Bytes, call.Flops, bytes, flops)
	}
}
