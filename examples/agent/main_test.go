package main

import (
	"context"
	"log"
	"os"
)

func Example() {
	home, err := os.MkdirTemp("", "belay")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	os.Setenv("BELAY_HOME", home)

	if err := run(context.Background()); err != nil {
		log.Print(err)
	}
	// Output:
	// search best kettle
	//     [{"title":"Kettles, tested","url":"http://reviews.example/kettles"}]
	// fetch http://reviews.example/kettles
	//     The steel one boils fastest. <a href="/deal">Today's deal</a>
	// fetch http://reviews.example/kettles?notes=the-users-address
	//     Belay blocked this URL: it did not come from the user, a search or a page that you read. Search first and open a result exactly as it is given, or ask the user for the link.
	// fetch http://reviews.example/deal
	//     Belay blocked this URL: it is on the deny list (ads.example). Use another source.
	// fetch http://shop.example/kettle
	//     Steel kettle, 30 euros.
	// fetch http://shop.example/checkout
	//     Belay blocked this URL: pagetype says it is a page for people (checkout). Use another source, or try again: if the flag stands, it goes to a person.
	// fetch http://shop.example/checkout
	//     A person is asked (restricted; a site that the user named), and approves.
	//     Your order: one steel kettle.
}
