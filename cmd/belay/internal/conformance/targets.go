package conformance

import (
	"strings"

	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/cases"
)

// The targets here are all in the form in which the host sends them.

func targetOf(url string) abi.Target {
	target, err := cases.Target(abi.Target{URL: url})
	if err != nil {
		panic(err)
	}
	return target
}

func plainTarget() abi.Target { return targetOf("https://example.com/page?a=1") }

func oddTargets() []abi.Target {
	unicode := targetOf("https://xn--bcher-kva.xn--e28h.example/")
	unicode.UnicodeHost = "bücher.😀.example"
	write := plainTarget()
	write.Method, write.Action = "DELETE", "api_auth"
	return []abi.Target{
		plainTarget(), unicode, write,
		targetOf("https://example.com/"),
		targetOf("http://192.0.2.1:8080/"),
		targetOf("https://[2001:db8::1]/"),
		targetOf("https://a..b_c.-.example./"),
		targetOf(`https://a"b{c}.example/`),
		targetOf("https://example.com//%/%zz/%00/%FF/%2F..%2F/;a=b/%"),
		targetOf(`https://example.com/?a=\&b={}[]|^&&=&c=%22%0A\u0000+%`),
		targetOf("https://example.com/?"),
		targetOf("https://user%40bank.example:secret@example.com/"),
		targetOf(`https://example.com/#/route?a=\#b`),
	}
}

func longTargets() []abi.Target {
	const maxURL = 16 << 10
	fill := func(start, piece string) abi.Target {
		return targetOf(start + strings.Repeat(piece, (maxURL-len(start))/len(piece)))
	}
	return []abi.Target{
		fill("https://example.com/", "a"),
		fill("https://example.com/", "a/"),
		fill("https://example.com/%", "25"),
		fill("https://example.com/?", `\=&`),
		targetOf("https://" + strings.Repeat("a.", 120) + "example/"),
	}
}
