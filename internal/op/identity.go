package op

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
)

// The domains of the built-in operators.
const (
	ONNXDomain      = "ai.onnx"
	MicrosoftDomain = "com.microsoft"
)

// SplitName divides "com.microsoft.MatMulBnb4" or "com.microsoft::MatMulBnb4". The domain is empty if none is given.
func SplitName(full string) (domain, name string) {
	at := strings.LastIndexAny(full, ".:") + 1
	return strings.ToLower(strings.Trim(full[:at], ".: ")), strings.TrimSpace(full[at:])
}

// BareName drops the domain from a name.
func BareName(full string) string {
	_, name := SplitName(full)
	return name
}

// FullName is the operator's name with its domain, if it has one.
func (o *Operator) FullName() string { return strings.TrimPrefix(o.Domain+"."+o.Name, ".") }

// InDomain reports whether a domain has this operator. An absent domain, on either side, stands for any.
func (o *Operator) InDomain(domain string) bool {
	return domain == "" || o.Domain == "" || domain == o.Domain || slices.Contains(o.AlsoIn, domain)
}

// IDs gives each call's OP/NAME.
func IDs(calls []*Call) []string {
	return lists.Map(calls, func(call *Call) string { return call.Case.ID() })
}
