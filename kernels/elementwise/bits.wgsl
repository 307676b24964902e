// Serves integers, flags, casts, and whatever only compares or picks floats. A thread takes aligned groups
// of four output elements, which fill whole words in every type. An item is what one load or store moves.

{{include "bits_table.wgsl"}}
alias Quad = array<Number, 4>;

// Element i of a tensor of so many bytes to an element, from the word that holds it.
fn extended(word: u32, i: u32, bytes: u32) -> Number {
  let first = i * bytes % 4 * 8;
  let signedValue = extractBits(i32(word), first, bytes * 8);
  return select(Number(extractBits(word, first, bytes * 8), 0), Number(u32(signedValue), u32(signedValue >> 31)), isSigned);
}

{{$first := index .operands 0 -}}
const bytesA = {{if eq $first "condition"}}1{{else}}inputBytes{{end}};
const wordsA = min(inputWords, bytesA);
{{include "bits_operand.wgsl" "FETCH=fetchA" "LOAD=loadA" "OFFSET=offsetA" "STRIDES=stridesA" "BYTES=bytesA" "WORDS=wordsA" (print "TENSOR=" $first)}}
{{- if gt (len .operands) 1}}
{{include "bits_operand.wgsl" "FETCH=fetchB" "LOAD=loadB" "OFFSET=offsetB" "STRIDES=stridesB" "BYTES=inputBytes" "WORDS=inputWords" (print "TENSOR=" (index .operands 1))}}
{{- end}}
{{- if gt (len .operands) 2}}
{{include "bits_operand.wgsl" "FETCH=fetchC" "LOAD=loadC" "OFFSET=offsetC" "STRIDES=stridesC" "BYTES=inputBytes" "WORDS=inputWords" (print "TENSOR=" (index .operands 2))}}
{{- end}}
{{include "bits_store.wgsl" (print "TENSOR=" .resultName) (print "STORE_BOUND=store_bound_" .resultName)}}
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  const operandCount = {{len .operands}};
  const lastQuad = (count - 1) / 4 * 4;
  let first = (groupIndex(group) * quads * workgroupSize + lane) * 4;
  var results: array<Quad, quads>;
  @unroll for (var q = 0u; q < quads; q++) {
    let i = min(first + q * workgroupSize * 4, lastQuad);
    var inputs: array<Quad, 3>;
    inputs[0] = fetchA(i);
    if (operandCount > 1) { inputs[1] = fetchB(i); }
    if (operandCount > 2) { inputs[2] = fetchC(i); }
    @unroll for (var k = 0u; k < 4; k++) { results[q][k] = apply(inputs[0][k], inputs[1][k], inputs[2][k]); }
  }
  @unroll for (var q = 0u; q < quads; q++) { store(first + q * workgroupSize * 4, results[q]); }
}
