// Package walkthrough has only tests. They do what the manual tells a new user
// to do, in an empty folder: install, write a kernel, edit it and take it away.
package walkthrough
