// Parrot replies with whatever its settings hold under the name of the op, so
// that a test can put any reply, good or bad, before the host.
package main

import (
	"io"
	"os"

	"github.com/belay/belay/sdk/abi"
)

func main() {
	line, _ := io.ReadAll(os.Stdin)
	message := abi.JSON(line)
	os.Stdout.WriteString(string(message.Get("settings", message.Get("op").TextOr(""))) + "\n")
}
