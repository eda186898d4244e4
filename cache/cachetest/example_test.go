package cachetest_test

import (
	"testing"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/cachetest"
	"github.com/belay/belay/cache/memory"
)

// contract is a backend's whole test. In its own package it would be named
// TestContract, for go test to run.
func contract(t *testing.T) {
	cachetest.Run(t, func(*testing.T) cachetest.Backend {
		return cachetest.Backend{Open: func() cache.Store { return memory.New(0) }}
	})
}

func Example() {
	_ = contract
}
