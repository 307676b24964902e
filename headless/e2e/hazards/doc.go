// Package hazards tests the sanitizer and the profile through the command. Only the tests of what happens inside a browser need one.
package hazards
