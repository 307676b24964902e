// Package page has only tests. They click through the page in Chrome, as a visitor's would be: with no flag for its timer.
package page
