package attention

import "example.com/wgslbench/internal/op"

// README.md derives these bounds. plain_keys.wgsl and plain.wgsl have their twins.

// keySlack bounds a channel of a new key whose one or two terms have the given magnitude.
func (c *call) keySlack(magnitude float64) float64 {
	terms := op.Sum{Magnitude: magnitude}
	slack := terms.Element(2).Slack
	if c.normed {
		slack += terms.Element(c.D).Slack
	}
	if c.normed && c.float16 {
		slack += 2*op.HalfRounding*magnitude + 0x1p-23
	}
	return slack
}

// drifts counts the conversions to float16 behind a score, each of which may scale it by op.HalfRounding.
// A past key has none. The two that a norm may add count as one, which is their mean.
func (c *call) drifts(isNew bool) float64 {
	drifts := 1.0
	if isNew && (c.pairs > 0 || c.normed) {
		drifts++
	}
	if c.normed {
		drifts *= 2
	}
	return drifts
}
