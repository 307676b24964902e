package wording

import (
	"fmt"
	"strconv"

	"example.com/wgslbench/internal/result"
)

// evidence gives the notes on what a pass rests on.
func evidence(c *result.Check) (notes []string) {
	for _, o := range c.RestsOn {
		notes = append(notes, fmt.Sprintf("on the case's own data %s, so the pass rests on %s", weakReference(o.Tensor, o.Weakness), o.Data))
	}
	if c.OverFileTolerance > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d elements are within the bound but outside the file's tolerance", c.OverFileTolerance, c.Float64Elements))
	}
	if c.OnlyExpected != nil {
		notes = append(notes, "only the expected outputs check "+node(c.OnlyExpected.Node)+WhatLacks(c.OnlyExpected))
	}
	if c.Rounding != nil {
		notes = append(notes, rounding(c.Rounding))
	}
	return notes
}

func rounding(r *result.Rounding) string {
	explanation := "what rounding does to a right model"
	if r.Int8 {
		explanation = "what the int8 activations of accuracy_level 4 do, with which they seem to have been made"
	}
	return fmt.Sprintf("the expected outputs are outside their tolerance, but within %s: %s differs by %s of its root mean square, and an element was allowed about %s",
		explanation, r.Tensor, percent(r.Error), percent(r.Width))
}

// percent has two significant digits, and no exponent.
func percent(share float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(100*share, 'e', 1, 64), 64) // it was just written
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
}
