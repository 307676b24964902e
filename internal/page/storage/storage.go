// Package storage is what a browser keeps for the page between visits.
package storage

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Storage is text by key. One that is switched off is empty, and refuses every Set.
type Storage interface {
	Keys() []string
	// Get gives "" for a key that is not there.
	Get(key string) string
	// Set changes nothing if it fails.
	Set(key, value string) error
	Remove(key string)
}

// Keys lists the keys that begin with a prefix, in order.
func Keys(s Storage, prefix string) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(s.Keys(), func(key string) bool { return !strings.HasPrefix(key, prefix) })))
}

// Put stores a value as JSON.
func Put(s Storage, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.Set(key, string(data))
}

// Read is the reverse of Put, and reports whether the key held such a value.
func Read(s Storage, key string, value any) bool {
	return json.Unmarshal([]byte(s.Get(key)), value) == nil
}

// Memory is a Storage for tests. Its zero value is empty.
type Memory struct {
	// Full makes every Set fail.
	Full bool

	mu    sync.Mutex
	items map[string]string
}

// Keys implements Storage.
func (m *Memory) Keys() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.items))
}

// Get implements Storage.
func (m *Memory) Get(key string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.items[key]
}

// Set implements Storage.
func (m *Memory) Set(key, value string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.Full {
		return errors.New("the storage is full")
	}
	if m.items == nil {
		m.items = map[string]string{}
	}
	m.items[key] = value
	return nil
}

// Remove implements Storage.
func (m *Memory) Remove(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.items, key)
}
