// Package program describes GPU work as plain data: buffers, and the commands that use them.
// A case, a model's step and the peer's run each become a program, so the engine needs one way to
// run, check and time them, and a result file can keep, replay and export what ran.
package program
