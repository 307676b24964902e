// What is added to an element of the product.
fn addend(row: u32, column: u32) -> f32 { return {{if .addsC}}beta * load_c(row * cSteps[0] + column * cSteps[1]){{else}}0{{end}}; }
