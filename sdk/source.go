//go:build !wasip1

package sdk

import "embed"

// Source holds the source of the Go, Rust and AssemblyScript SDKs. They are in
// no registry, so "belay plugin new" copies one into each new project.
//
//go:embed sdk.go call.go serve.go stdio_*.go abi/*.go cases/*.go sdktest/*.go
//go:embed rust/Cargo.toml rust/src assemblyscript/assembly assemblyscript/asconfig.json
var Source embed.FS
