{{include "bits_numbers.wgsl"}}
{{if eq .op "Cast"}}{{include "bits_cast.wgsl"}}{{else if eq .op "Mul" "Div" "Mod" "Pow"}}{{include "bits_products.wgsl"}}{{end}}
// a, b and c are the inputs that the case has, in their order.
fn apply(a: Number, b: Number, c: Number) -> Number {
  return {{if eq .op "Add"}}plus(a, b)
    {{- else if eq .op "Sub"}}minus(a, b)
    {{- else if eq .op "Mul"}}times(a, b)
    {{- else if eq .op "Div"}}quotient(a, b)
    {{- else if eq .op "Mod"}}remainder(a, b, fmod == 1)
    {{- else if eq .op "Pow"}}power(a, b)
    {{- else if eq .op "Neg"}}negatedIf(true, a)
    {{- else if eq .op "Abs"}}magnitude(a)
    {{- else if eq .op "Sign"}}negatedIf(isNegative(a), flag(isSet(a)))
    {{- else if eq .op "Relu"}}greatest(a, Number())
    {{- else if eq .op "Equal"}}flag(isEqual(a, b))
    {{- else if eq .op "Less"}}flag(isLess(a, b))
    {{- else if eq .op "LessOrEqual"}}flag(isLess(a, b) || isEqual(a, b))
    {{- else if eq .op "Greater"}}flag(isLess(b, a))
    {{- else if eq .op "GreaterOrEqual"}}flag(isLess(b, a) || isEqual(a, b))
    {{- else if eq .op "And"}}flag(isSet(a) && isSet(b))
    {{- else if eq .op "Or"}}flag(isSet(a) || isSet(b))
    {{- else if eq .op "Xor"}}flag(isSet(a) != isSet(b))
    {{- else if eq .op "Not"}}flag(!isSet(a))
    {{- else if eq .op "IsNaN"}}flag(isNaN(a))
    {{- else if eq .op "IsInf"}}flag((a.x & ~SIGN) == INFINITY && select(detect_positive, detect_negative, a.x >= SIGN) == 1)
    {{- else if eq .op "Max"}}greatest(a, b)
    {{- else if eq .op "Min"}}least(a, b)
    {{- else if eq .op "Where"}}select(c, b, a.x != 0)
    {{- else if eq .op "Cast"}}convert(a)
    {{- /* Clip remains, with both limits, none, or one. */}}
    {{- else if eq (len .operands) 3}}least(greatest(a, b), c)
    {{- else if eq (len .operands) 1}}a
    {{- else if eq (index .operands 1) "low"}}greatest(a, b)
    {{- else}}least(a, b)
    {{- end}};
}
