// Package trust has only tests. They show, in a real browser on a software
// adapter, that wrong kernels fail, that right ones pass, and that a run
// survives what can go wrong with a device, a browser or the command itself.
package trust
