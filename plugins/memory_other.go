//go:build !unix

package plugins

func mapMemory(int) []byte { return nil }

func unmapMemory([]byte) {}
