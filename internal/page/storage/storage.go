// Package storage is what a browser keeps for the page between visits.
package storage

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"example.com/wgslbench/internal/lists"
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

// Names lists what follows a prefix in the keys that begin with it, in order.
func Names(s Storage, prefix string) []string {
	keys := lists.Filter(s.Keys(), func(key string) bool { return strings.HasPrefix(key, prefix) })
	return lists.SortedSet(lists.Map(keys, func(key string) string { return key[len(prefix):] }))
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

	items sync.Map
}

// Keys implements Storage.
func (m *Memory) Keys() (keys []string) {
	for key := range m.items.Range {
		keys = append(keys, key.(string))
	}
	return keys
}

// Get implements Storage.
func (m *Memory) Get(key string) string {
	value, _ := m.items.Load(key)
	text, _ := value.(string)
	return text
}

// Set implements Storage.
func (m *Memory) Set(key, value string) error {
	if m.Full {
		return errors.New("the storage is full")
	}
	m.items.Store(key, value)
	return nil
}

// Remove implements Storage.
func (m *Memory) Remove(key string) { m.items.Delete(key) }
