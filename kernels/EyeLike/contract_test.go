package eyelike_test

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "EyeLike", Base: "input:f32:[3,4]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"input:f32:[3]": "inputs.input.shape", "input:f32:[1,3,4]": "inputs.input.shape", "input:u4:[3,4]": "inputs.input.dtype",
		"dtype=0": "attrs.dtype", "dtype=8": "attrs.dtype", "dtype=99": "attrs.dtype", "k=0.5": "attrs.k", "k=1e30": "attrs.k",
		"dtype=6 >output:f32:[3,4]": "outputs.output.dtype", ">y:f32:[3,4]": "outputs.y",
	})
}

func TestOddButValidCallsAreAccepted(t *testing.T) {
	valid.Accepts(t, `k="-9223372036854775808"`, "k=9223372036854775807", "input:bool:[0,4]")
}

func TestLeastWork(t *testing.T) {
	optest.LeastWork(t, valid.Call(t, "dtype=2 input:f32:[3,5]"), 15, 0)
}

func TestAnUnsupportedTypeIsValid(t *testing.T) {
	for _, change := range []string{"input:bfloat16:[3,4]", "dtype=16"} {
		if reason := valid.Call(t, change).Case.Unsupported; !strings.Contains(reason, "bfloat16") {
			t.Errorf("%s: %q", change, reason)
		}
	}
}
