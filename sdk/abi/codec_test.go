package abi

import (
	"encoding/json"
	"reflect"
	"testing"
)

const fullMessage = `{"abi":1,"op":"check","settings":{"a":[1,null]},"id":"i","time":1760000000,"target":{"url":"u","scheme":"s","host":"h","unicode_host":"é","port":"1","site":"t","path":"p","query":"q","fragment":"f","userinfo":"i","method":"m","action":"a"},"state":"\"\n\u0001","responses":[{"status":200,"headers":{"a":"b","c":"d"},"body":"b","body_base64":"/w=="}]}`

const fullReply = `{"abi":1,"info":{"name":"n","version":"v","methodology":"m","ops":["plan"],"page_types":["a","b"],"remote":{"endpoint":"e","key_header":"h","key_prefix":"p","key_env":"K","requests_per_minute":4,"timeout_seconds":1.5}},"requests":[{"method":"GET","path":"/","headers":{"a":"b"},"body":"b","body_base64":"/w==","expect":[404,410]}],"state":"s","result":{"verdict":"safe","page_type":"p","reason":"r","risk":0.03,"confidence":0.9,"ttl_seconds":-1,"signals":[{"name":"n","status":"ok","score":1,"weight":-0.5,"value":{"a":1},"detail":"d"}]},"plan":{"found":true,"language":"en","pages":[{"type":"t","url":"u","verdict":"safe"}]},"error":{"message":"m","retry_after_seconds":60,"url_only":true}}`

func TestEveryFieldMatchesEncodingJSON(t *testing.T) {
	everyField(t, fullMessage, ParseMessage, (*Message).AppendJSON)
	everyField(t, fullReply, ParseReply, (*Reply).AppendJSON)
}

func everyField[T any](t *testing.T, line string, parse func([]byte) (T, error), write func(*T, []byte) []byte) {
	t.Helper()
	value, err := parse([]byte(line))
	if err != nil {
		t.Fatal(err)
	}
	requireSet(t, reflect.ValueOf(value), reflect.TypeFor[T]().Name())
	std, _ := json.Marshal(value)
	if ours := write(&value, nil); string(ours) != line || string(std) != line {
		t.Errorf("read %s\nours %s\nstd  %s", line, ours, std)
	}
}

// requireSet catches a field that was added to a type but not to the codec.
func requireSet(t *testing.T, v reflect.Value, path string) {
	t.Helper()
	switch {
	case v.IsZero():
		t.Errorf("%s was not read", path)
	case v.Kind() == reflect.Pointer:
		requireSet(t, v.Elem(), path)
	case v.Kind() == reflect.Slice:
		requireSet(t, v.Index(0), path)
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			requireSet(t, value, path+"."+field.Name)
		}
	}
}
