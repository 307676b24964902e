// Package ci tests the command as a CI job uses it: reports, comparisons,
// demands, shards, and runs in Firefox and through WebDriver. It has no code but tests.
package ci
