package plugins_test

import (
	"context"
	"fmt"
	"log"

	"github.com/belay/belay/authorities"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
)

func Example() {
	wasm, err := authorities.Read("pagetype")
	if err != nil {
		log.Fatal(err)
	}
	module := plugins.New(plugins.Bytes("pagetype", wasm), plugins.Options{})
	defer module.Close()

	reply, err := module.Ask(context.Background(), abi.Message{Op: abi.OpCheck, Target: abi.Target{
		URL: "https://shop.example/checkout", Scheme: "https", Host: "shop.example", Site: "shop.example",
		Path: "/checkout", Method: "GET", Action: "fetch",
	}}, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(reply.Result.Verdict, reply.Result.PageType)
	// Output: restricted checkout
}
