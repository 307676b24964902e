// Package speed has only tests. They run the peer and the tuner through the
// command, in a real browser, and assert on verdicts and choices but never on times.
package speed
