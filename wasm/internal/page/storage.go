//go:build js && wasm

package page

import (
	"errors"
	"sync"
	"syscall/js"
)

// property reads one that can throw, as those of storage do where it is switched off. syscall/js catches only what a call throws.
func property(name string) (value js.Value, err error) {
	err = attempt(func() { value = window.Get("Reflect").Call("get", window, name) })
	if err == nil && !value.Truthy() {
		err = errors.New("its storage is switched off")
	}
	return value, err
}

func text(value js.Value) string {
	if value.Type() != js.TypeString {
		return ""
	}
	return value.String()
}

func texts(list js.Value) (values []string) {
	for _, item := range items(list) {
		values = append(values, text(item))
	}
	return values
}

// local is localStorage. It is small, but a write is done when the call returns.
type local struct{}

func (local) call(method string, args ...any) (value js.Value, err error) {
	s, err := property("localStorage")
	if err == nil {
		err = attempt(func() { value = s.Call(method, args...) })
	}
	return value, err
}

func (local) Keys() []string {
	s, err := property("localStorage")
	if err != nil {
		return nil
	}
	return texts(window.Get("Object").Call("keys", s))
}

func (l local) Get(key string) string {
	value, _ := l.call("getItem", key)
	return text(value)
}

func (l local) Set(key, value string) error {
	_, err := l.call("setItem", key, value)
	return err
}

func (l local) Remove(key string) { _, _ = l.call("removeItem", key) }

// database is one object store of IndexedDB.
type database struct{}

const databaseName, storeName = "wgslbench", "items"

var openDatabase = sync.OnceValues(func() (js.Value, error) {
	factory, err := property("indexedDB")
	var request js.Value
	if err == nil {
		err = attempt(func() { request = factory.Call("open", databaseName, 1) })
	}
	if err != nil {
		return js.Value{}, err
	}
	create := js.FuncOf(func(js.Value, []js.Value) any { return request.Get("result").Call("createObjectStore", storeName) })
	defer create.Release()
	request.Set("onupgradeneeded", create)
	if err := awaitEither(request, "onsuccess", "onerror"); err != nil {
		return js.Value{}, err
	}
	return request.Get("result"), nil
})

// awaitEither waits for one of two events of a request or a transaction.
func awaitEither(target js.Value, success, failure string) error {
	done := make(chan error, 1)
	succeed := js.FuncOf(func(js.Value, []js.Value) any { done <- nil; return nil })
	fail := js.FuncOf(func(js.Value, []js.Value) any {
		done <- errors.New(window.Call("String", target.Get("error")).String())
		return nil
	})
	defer succeed.Release()
	defer fail.Release()
	target.Set(success, succeed)
	target.Set(failure, fail)
	return <-done
}

// call waits for the whole transaction, since a lack of room shows only when that commits.
func (database) call(mode, method string, args ...any) (js.Value, error) {
	db, err := openDatabase()
	var transaction, request js.Value
	if err == nil {
		err = attempt(func() {
			transaction = db.Call("transaction", storeName, mode)
			request = transaction.Call("objectStore", storeName).Call(method, args...)
		})
	}
	if err == nil {
		err = awaitEither(transaction, "oncomplete", "onabort")
	}
	if err != nil {
		return js.Value{}, err
	}
	return request.Get("result"), nil
}

func (d database) Keys() []string {
	keys, err := d.call("readonly", "getAllKeys")
	if err != nil {
		return nil
	}
	return texts(keys)
}

func (d database) Get(key string) string {
	value, _ := d.call("readonly", "get", key)
	return text(value)
}

func (d database) Set(key, value string) error {
	_, err := d.call("readwrite", "put", value, key)
	return err
}

func (d database) Remove(key string) { _, _ = d.call("readwrite", "delete", key) }
