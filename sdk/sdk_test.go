package sdk_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/belay/belay/sdk"
	"github.com/belay/belay/sdk/abi"
	"github.com/belay/belay/sdk/sdktest"
)

var describeRemote = sdk.NoSettings(abi.Info{Name: "example", Version: "1.0.0", Methodology: "Asks a vendor.", Remote: &abi.Remote{}})

// An authority that asks a vendor, tested natively against a stand-in.
func Example() {
	authority := sdk.Authority{
		Describe: describeRemote,
		Check: func(call *sdk.Call) (abi.Result, error) {
			response, err := call.Do(abi.Request{Path: "/sites/" + sdk.Escape(call.Target.Site)})
			if err != nil {
				return abi.Result{}, err
			}
			if response.JSON().Get("rating").TextOr("") == "good" {
				return abi.Result{Verdict: abi.Safe}, nil
			}
			return abi.Result{Verdict: abi.Unknown}, nil
		},
	}
	vendor := http.NewServeMux()
	vendor.HandleFunc("/sites/go.dev", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"rating":"good"}`) })

	result, _ := sdktest.Check(authority, "https://pkg.go.dev/", vendor)
	fmt.Println(result.Verdict)
	_, err := sdktest.Check(authority, "https://example.com/", vendor)
	fmt.Println(err)
	// Output:
	// safe
	// the vendor answered HTTP 404
}

func handle(check func(*sdk.Call) (abi.Result, error), message string) string {
	authority := sdk.Authority{Describe: describeRemote, Check: check}
	return strings.TrimSuffix(string(authority.Handle(nil, []byte(message))), "\n")
}

func TestRequestsOutrankAnEarlyVerdict(t *testing.T) {
	got := handle(func(call *sdk.Call) (abi.Result, error) {
		_, _ = call.Do(abi.Request{Path: "/a"})
		_, _ = call.Do(abi.Request{Path: "/b"})
		return abi.Result{Verdict: abi.Safe}, nil
	}, `{"abi":1,"op":"check"}`)
	if want := `{"abi":1,"requests":[{"method":"GET","path":"/a"},{"method":"GET","path":"/b"}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWrappedErrorKeepsItsFields(t *testing.T) {
	got := handle(func(*sdk.Call) (abi.Result, error) {
		return abi.Result{Verdict: abi.Safe}, fmt.Errorf("look-up: %w", &abi.Error{Message: "busy", RetryAfterSeconds: 9})
	}, `{"abi":1,"op":"check"}`)
	if want := `{"abi":1,"error":{"message":"look-up: busy","retry_after_seconds":9}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	safe := func(*sdk.Call) (abi.Result, error) { return abi.Result{Verdict: abi.Safe}, nil }
	for want, got := range map[string]string{
		"call sdk.Register":  handle(nil, `{"abi":1,"op":"describe"}`),
		"unreadable message": handle(safe, `{"abi":1,"op":"check"`),
		"unreadable state":   handle(safe, `{"abi":1,"op":"check","state":"?"}`),
		"unknown op":         handle(safe, `{"abi":1,"op":"plan"}`),
	} {
		if !strings.Contains(abi.JSON(got).Get("error", "message").TextOr(""), want) {
			t.Errorf("got %s, want an error that says %s", got, want)
		}
	}
}

func TestNativeTestsRefuseAVerdictAfterAFailure(t *testing.T) {
	authority := sdk.Authority{Describe: describeRemote, Check: func(call *sdk.Call) (abi.Result, error) {
		_, _ = call.Do(abi.Request{Path: "/"})
		return abi.Result{Verdict: abi.Safe}, nil
	}}
	if result, err := sdktest.Check(authority, "https://example.test/", http.NotFoundHandler()); err == nil {
		t.Errorf("got %+v, want the error that the host would give", result)
	}
}

func TestEscape(t *testing.T) {
	for c := range 256 {
		text := string([]byte{byte(c)})
		if got, want := sdk.Escape(text), strings.ReplaceAll(url.QueryEscape(text), "+", "%20"); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestOfflineModulesLinkNoReflection(t *testing.T) {
	cmd := exec.Command("go", "list", "-deps", ".", "../authorities/heuristics", "../authorities/pagetype")
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, heavy := range []string{"reflect", "fmt", "encoding/json"} {
		if slices.Contains(strings.Fields(string(output)), heavy) {
			t.Errorf("%s is linked", heavy)
		}
	}
}
