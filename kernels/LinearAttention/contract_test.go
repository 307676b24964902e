package linearattention_test

import (
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{
	Op:   "LinearAttention",
	Base: "q_num_heads=2 kv_num_heads=2 query:f32:[1,3,8] key:f32:[1,3,8] value:f32:[1,3,6] decay:f32:[1,3,2] beta:f32:[1,3,2]",
}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"query:f32:[8]": "inputs.query.shape", "q_num_heads=3": "inputs.query.shape", "key:f32:[1,2,8]": "inputs.key.shape",
		"key:f32:[1,3,12]": "inputs.key.shape", "value:f32:[1,3,5]": "inputs.value.shape", "value:f16:[1,3,6]": "inputs.value.dtype",
		"kv_num_heads=3 key:f32:[1,3,4]": "attrs.q_num_heads", "pastState:f32:[1,2,3,4]": "inputs.pastState.shape",
		"decay:f32:[1,3,4]": "inputs.decay.shape", "beta:f32:[1,3,8]": "inputs.beta.shape", "-decay": "inputs", "-beta": "inputs",
		`update_rule="soft"`: "attrs.update_rule",
	})
	valid.Accepts(t, `update_rule="linear" -decay -beta`, `update_rule="delta"`, "pastState:f16:[1,2,4,3]")
	valid.Skips(t, map[string]string{"state_window=2": "state_window"})
}

// A bound that grew with every token would pass any kernel on a long prompt.
func TestTheBoundStaysTightOverManyTokens(t *testing.T) {
	call := valid.Call(t, "query:f32:[1,2048,256] key:f32:[1,2048,256] value:f32:[1,2048,2] decay:f32:[1,2048,2] beta:f32:[1,2048,2]")
	if last := call.Reference(call.Readers(nil), "output")(2*2048 - 1); last.Slack <= 0 || last.Slack > 1e-4 {
		t.Errorf("the last output is %g, with a bound of %g", last.Value, last.Slack)
	}
}
