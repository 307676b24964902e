// Package outcomes tests that commands end as they must, above all that none is green without having checked what it was given.
// Each row of testdata/expected.tsv is a test, which runs in a copy of its folder.
package outcomes
