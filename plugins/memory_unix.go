//go:build unix

package plugins

import "golang.org/x/sys/unix"

// mapMemory returns size bytes of zeros, or nil.
func mapMemory(size int) []byte {
	mapping, _ := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return mapping
}

func unmapMemory(mapping []byte) { _ = unix.Munmap(mapping) }
