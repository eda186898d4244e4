package sdk_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/belay/belay/internal/exampleguest"
	"github.com/belay/belay/plugins"
	"github.com/belay/belay/sdk/abi"
)

type vectors struct {
	Conversations []conversation
	Replies       []struct {
		Name  string
		Valid bool
		Op    abi.Op
		Reply abi.JSON
	}
}

type conversation struct {
	Name           string
	Message, Reply abi.JSON
	Rounds         []struct{ Requests, Responses abi.JSON }
}

func loadVectors(t *testing.T) (v vectors) {
	t.Helper()
	data, err := os.ReadFile("../docs/protocol/vectors.json")
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v
}

type schema struct{ *jsonschema.Schema }

func loadSchema(t *testing.T, definition string) schema {
	t.Helper()
	s, err := jsonschema.NewCompiler().Compile("../docs/protocol/schema.json#/$defs/" + definition)
	if err != nil {
		t.Fatal(err)
	}
	return schema{s}
}

func (s schema) check(text abi.JSON) error {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(string(text)))
	if err != nil {
		return err
	}
	return s.Validate(value)
}

func load(t testing.TB, wasm []byte) *plugins.Module {
	module := plugins.New(plugins.Bytes("guest", wasm), plugins.Options{})
	t.Cleanup(func() { module.Close() })
	return module
}

func TestEveryLanguageFollowsTheVectors(t *testing.T) {
	messages, replies := loadSchema(t, "message"), loadSchema(t, "reply")
	for _, language := range exampleguest.Languages() {
		t.Run(language, func(t *testing.T) {
			module := load(t, exampleguest.Build(t, language))
			for _, c := range loadVectors(t).Conversations {
				t.Run(c.Name, func(t *testing.T) {
					c.play(t, func(message abi.JSON) abi.JSON {
						reply, err := module.Call(t.Context(), []byte(message))
						if err = errors.Join(err, messages.check(message), replies.check(abi.JSON(reply))); err != nil {
							t.Fatalf("%s\n%s\n%v", message, reply, err)
						}
						return abi.JSON(reply)
					})
				})
			}
		})
	}
}

func (c conversation) play(t *testing.T, call func(abi.JSON) abi.JSON) {
	got := call(c.Message)
	for _, round := range c.Rounds {
		sameReply(t, got, abi.Object(map[string]abi.JSON{"abi": "1", "requests": round.Requests}))
		added := abi.Object(map[string]abi.JSON{"state": got.Get("state"), "responses": round.Responses})
		got = call(c.Message[:len(c.Message)-1] + "," + added[1:])
	}
	sameReply(t, got, c.Reply)
}

// sameReply leaves a module free in its state and in the words of an error.
func sameReply(t *testing.T, got, want abi.JSON) {
	t.Helper()
	var values [2]map[string]any
	for i, text := range []abi.JSON{got, want} {
		if err := json.Unmarshal([]byte(text), &values[i]); err != nil {
			t.Fatal(err)
		}
		delete(values[i], "state")
		if failure, ok := values[i]["error"].(map[string]any); ok {
			failure["message"] = text.Get("error", "message").TextOr("") != ""
		}
	}
	if !reflect.DeepEqual(values[0], values[1]) {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}

func TestHostAndSchemaAgreeOnReplies(t *testing.T) {
	replies := loadSchema(t, "reply")
	parrot := load(t, exampleguest.BuildGo(t, "testdata/parrot"))
	errSent := errors.New("the request was sent")
	send := func(context.Context, abi.Request) (abi.Response, error) { return abi.Response{}, errSent }
	for _, v := range loadVectors(t).Replies {
		if err := replies.check(v.Reply); (err == nil) != v.Valid {
			t.Errorf("%s: valid is %t, but the schema says %v", v.Name, v.Valid, err)
		}
		script := map[string]abi.JSON{"describe": `{"abi":1,"info":{"name":"parrot","version":"1","methodology":"m","remote":{}}}`}
		script[string(v.Op)] = v.Reply
		_, err := parrot.Ask(t.Context(), abi.Message{Op: v.Op, Settings: abi.Object(script)}, send)
		if _, rejected := errors.AsType[*plugins.Fault](err); rejected == v.Valid {
			t.Errorf("%s: valid is %t, but the host says %v", v.Name, v.Valid, err)
		}
	}
}

func TestStartForm(t *testing.T) {
	module := load(t, exampleguest.BuildGo(t, "examples/oneshot"))
	for scheme, want := range map[string]abi.Verdict{"https": abi.Safe, "http": abi.Unsafe} {
		reply, err := module.Ask(t.Context(), abi.Message{Op: abi.OpCheck, Target: abi.Target{Scheme: scheme}}, nil)
		if err != nil || reply.Result.Verdict != want {
			t.Errorf("%s: got %+v, %v; want %s", scheme, reply.Result, err, want)
		}
	}
}

// BenchmarkCheck is one check that needs no request, through the sandbox.
func BenchmarkCheck(b *testing.B) {
	message := abi.Message{Op: abi.OpCheck, ID: "0123456789abcdef", Time: 1767225600, Target: abi.Target{
		URL: "https://example.test/login", Scheme: "https", Host: "example.test", Site: "example.test",
		Path: "/login", Method: "GET", Action: "fetch",
	}}
	for _, language := range exampleguest.Languages() {
		b.Run(language, func(b *testing.B) {
			module := load(b, exampleguest.Build(b, language))
			if _, err := module.Describe(b.Context(), ""); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if _, err := module.Ask(b.Context(), message, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
