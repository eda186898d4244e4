package sdk

import "slices"

// A module is one authority on one thread, so these can be global. The buffers
// are kept between calls to spare the garbage collector.
var (
	registered    Authority
	input, output []byte
)

// Register makes a the module's authority. Call it from init, and build with
// -buildmode=c-shared: the module then exports belay_handle, and the host keeps
// it running between checks.
func Register(a Authority) { registered = a }

// Serve answers the one message on standard input. Call it from main in a module
// built without -buildmode=c-shared, which the host starts afresh for each
// message. That keeps checks apart, at the price of milliseconds each.
func Serve(a Authority) {
	Register(a)
	serve()
}

func serve() {
	input = readLine(input[:0])
	output = registered.Handle(output[:0], input)
	for rest := output; len(rest) > 0; {
		n, err := writeStdout(rest)
		if err != nil {
			panic(err)
		}
		rest = rest[n:]
	}
}

// readLine leaves a failed read to the parser, which reports the short message.
func readLine(line []byte) []byte {
	for {
		line = slices.Grow(line, 4096)
		n, err := readStdin(line[len(line):cap(line)])
		if err != nil || n == 0 {
			return line
		}
		if line = line[:len(line)+n]; line[len(line)-1] == '\n' {
			return line
		}
	}
}
