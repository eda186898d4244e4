package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const want = `image     block  http://ads.example/pixel.gif (deny_list)
click     block  http://shop.example/checkout (restricted)
redirect  block  http://shop.example/login (restricted)
popup     block  http://ads.example/offer (deny_list)
The server saw only: [shop.example/ shop.example/gallery shop.example/kettle.png shop.example/more]
`

func TestRefusedPagesNeverReachTheServer(t *testing.T) {
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("chromium is not installed")
	}
	t.Setenv("BELAY_HOME", t.TempDir())
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil || out.String() != want {
		t.Errorf("error %v, and the output:\n%s", err, &out)
	}
}
