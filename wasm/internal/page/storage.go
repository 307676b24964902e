//go:build js && wasm

package page

import (
	"errors"
	"sync"
	"syscall/js"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/wasm/internal/promise"
)

// property reads one that can throw, as those of storage do where it is switched off. syscall/js catches only what a call throws.
func property(name string) (js.Value, error) {
	value, err := try(window.Get("Reflect"), "get", window, name)
	if err == nil && !value.Truthy() {
		err = errors.New("its storage is switched off")
	}
	return value, err
}

// callOn calls a method of such a property.
func callOn(name, method string, args ...any) (js.Value, error) {
	receiver, err := property(name)
	if err != nil {
		return js.Value{}, err
	}
	return try(receiver, method, args...)
}

// local is localStorage. It is small, but a write is done when the call returns.
type local struct{}

func (local) Keys() []string {
	s, err := property("localStorage")
	if err != nil {
		return nil
	}
	return lists.Map(promise.Items(window.Get("Object").Call("keys", s)), text)
}

func (local) Get(key string) string {
	value, _ := callOn("localStorage", "getItem", key)
	return text(value)
}

func (local) Set(key, value string) error {
	_, err := callOn("localStorage", "setItem", key, value)
	return err
}

func (local) Remove(key string) { _, _ = callOn("localStorage", "removeItem", key) }

// database is one object store of IndexedDB.
type database struct{}

const databaseName, storeName = "wgslbench", "items"

var openDatabase = sync.OnceValues(func() (js.Value, error) {
	request, err := callOn("indexedDB", "open", databaseName, 1)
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
	p := window.Get("Promise").Call("withResolvers")
	target.Set(success, p.Get("resolve"))
	target.Set(failure, p.Get("reject"))
	if _, err := promise.Await(p.Get("promise")); err != nil {
		return errors.New(window.Call("String", target.Get("error")).String())
	}
	return nil
}

// call waits for the whole transaction, since a lack of room shows only when that commits.
func (database) call(mode, method string, args ...any) (js.Value, error) {
	db, err := openDatabase()
	var transaction, request js.Value
	if err == nil {
		transaction, err = try(db, "transaction", storeName, mode)
	}
	if err == nil {
		request, err = try(transaction.Call("objectStore", storeName), method, args...)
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
	return lists.Map(promise.Items(keys), text)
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
