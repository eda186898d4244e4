package cache_test

import (
	"context"
	"fmt"
	"time"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cache/memory"
)

func Example() {
	ctx := context.Background()
	var store cache.Store = memory.New(0)
	defer store.Close()

	err := store.Append(ctx, time.Hour,
		cache.Entry{Time: time.Now(), Labels: cache.Labels{Site: "go.dev", Outcome: "allow"}},
		cache.Entry{Time: time.Now(), Labels: cache.Labels{Site: "ads.example", Outcome: "block"}},
	)
	if err != nil {
		fmt.Println(err)
		return
	}
	for e, err := range store.Log(ctx, cache.Query{Labels: cache.Labels{Outcome: "block"}}) {
		fmt.Println(e.Site, err)
	}
	// Output: ads.example <nil>
}
