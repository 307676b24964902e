// A state that adds nothing to a row, given any other of that row. A greatest element may be met twice,
// which spares it a start from infinity: compilers may take all floats to be finite.
fn neutral(other: State) -> State { return {{if eq .reduction "Max" "Min" "ArgMax" "ArgMin"}}other{{else}}ofNothing(){{end}}; }
