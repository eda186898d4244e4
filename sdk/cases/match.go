package cases

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// expect compares the wire form of got with the fields that want names.
func expect(name string, want abi.JSON, got any) error {
	if want == "" {
		return nil
	}
	return match(name, generic(want), generic(got))
}

// generic returns v as maps, slices and scalars.
func generic(v any) (out any) {
	text, _ := json.Marshal(v)
	_ = json.Unmarshal(text, &out) // what cannot be written is nil, and so matches nothing
	return out
}

func match(path string, want, got any) error {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			return matchObject(path, want, got)
		}
	case []any:
		if list, ok := got.([]any); (ok || got == nil) && len(list) == len(want) {
			return matchArray(path, want, list)
		}
	default:
		if matchScalar(path, want, got) {
			return nil
		}
	}
	return fmt.Errorf("%s is %s, want %s", path, show(got), show(want))
}

func matchObject(path string, want, got map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if err := match(path+"."+key, want[key], got[key]); err != nil {
			return err
		}
	}
	return nil
}

func matchArray(path string, want, got []any) error {
	for i := range want {
		if err := match(fmt.Sprintf("%s[%d]", path, i), want[i], got[i]); err != nil {
			return err
		}
	}
	return nil
}

func matchScalar(path string, want, got any) bool {
	if got == nil { // the wire leaves zero values out
		return want == nil || reflect.ValueOf(want).IsZero()
	}
	if part, ok := want.(string); ok && (path == "error.message" || path == "result.reason") {
		text, _ := got.(string)
		return strings.Contains(text, part)
	}
	return want == got
}

func show(v any) string {
	if v == nil {
		return "absent"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // v came from JSON
	return strings.TrimSpace(text.String())
}
