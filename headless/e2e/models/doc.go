// Package models tests whole models in a real browser, on files that the tests write.
package models
