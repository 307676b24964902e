// Package recordings records pages in a real browser, and uses the recordings as a user would.
package recordings
