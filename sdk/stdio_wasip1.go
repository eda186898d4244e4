package sdk

import "syscall"

// Package os would add its start-up work and its locks to every module.

func readStdin(p []byte) (int, error)   { return syscall.Read(syscall.Stdin, p) }
func writeStdout(p []byte) (int, error) { return syscall.Write(syscall.Stdout, p) }

//go:wasmexport belay_handle
func handle() { serve() }
