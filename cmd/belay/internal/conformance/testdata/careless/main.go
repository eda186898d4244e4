// Careless keeps a conversation's state in memory, and objects to a new field.
package main

import (
	"io"
	"os"
	"strings"
)

var asked bool

func main() {}

//go:wasmexport belay_handle
func handle() {
	line, _ := io.ReadAll(os.Stdin)
	os.Stdout.WriteString(`{"abi":1,` + answer(string(line)) + "}\n")
}

func answer(message string) string {
	switch {
	case strings.Contains(message, `"describe"`):
		return `"info":{"name":"careless","version":"1","methodology":"None.","remote":{}}`
	case strings.Contains(message, `"later"`):
		return `"error":{"message":"unknown field"}`
	case !strings.Contains(message, `"responses"`):
		asked = true
		return `"requests":[{"method":"GET","path":"/"}]`
	case asked:
		return `"result":{"verdict":"safe"}`
	}
	return `"result":{"verdict":"unknown"}`
}
