//go:build !wasip1

package sdk

import "os"

func readStdin(p []byte) (int, error)   { return os.Stdin.Read(p) }
func writeStdout(p []byte) (int, error) { return os.Stdout.Write(p) }
