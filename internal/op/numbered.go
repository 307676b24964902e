package op

import "strconv"

// MostNumbered is how many tensors a list of inputs or outputs may have.
const MostNumbered = 64

// NumberedParams stands for a list of tensors, such as Concat's inputs: stem0, stem1 and so on.
func NumberedParams(stem string) []Param {
	params := make([]Param, MostNumbered)
	for i := range params {
		params[i] = Param{Name: NumberedName(stem, i), Optional: i > 0, Numbered: true}
	}
	return params
}

// NumberedName is the name of a list's tensor i.
func NumberedName(stem string, i int) string { return stem + strconv.Itoa(i) }
