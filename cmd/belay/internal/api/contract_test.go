package api_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/belay/belay/cmd/belay/internal/api"
	"github.com/belay/belay/cmd/belay/internal/server"
	"github.com/belay/belay/cmd/belay/internal/servertest"
	"github.com/belay/belay/host"
	"github.com/belay/belay/internal/guesttest"
	"github.com/belay/belay/sdk/abi"
)

var loadSpec = sync.OnceValues(func() (*openapi3.T, error) {
	openapi3filter.RegisterBodyDecoder("application/x-ndjson", decodeLines)
	spec, err := openapi3.NewLoader().LoadFromFile("../../../../docs/openapi.yaml")
	if err != nil {
		return nil, err
	}
	spec.Servers = nil // any port will do
	return spec, spec.Validate(context.Background())
})

func decodeLines(body io.Reader, _ http.Header, _ *openapi3.SchemaRef, _ openapi3filter.EncodingFn) (any, error) {
	all := []any{}
	for lines := json.NewDecoder(body); lines.More(); {
		var line any
		if err := lines.Decode(&line); err != nil {
			return nil, err
		}
		all = append(all, line)
	}
	return all, nil
}

// A rig holds every exchange to the OpenAPI file.
type rig struct {
	*servertest.Rig
	t    *testing.T
	spec *openapi3.T
}

func start(t *testing.T, config string) rig {
	spec, err := loadSpec()
	servertest.Must(t, err)
	return rig{servertest.Start(t, config+servertest.Only(t, guesttest.Guest{}), server.Options{}), t, spec}
}

// want calls a route, such as "POST /v1/check", and wants a status and some
// words in the reply, which it returns.
func (r rig) want(token, route, body string, status int, words ...string) string {
	r.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request := func() *http.Request {
		req, err := http.NewRequestWithContext(r.t.Context(), method, r.URL+path, strings.NewReader(body))
		servertest.Must(r.t, err)
		req.Header.Set("Authorization", "Bearer "+token)
		if body != "" {
			req.Header.Set("Content-Type", "application/json")
		}
		return req
	}
	resp, err := http.DefaultClient.Do(request())
	servertest.Must(r.t, err)
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	servertest.Must(r.t, err)

	missing := slices.ContainsFunc(words, func(w string) bool { return !bytes.Contains(reply, []byte(w)) })
	if resp.StatusCode != status || missing {
		r.t.Errorf("%s %.200s with %q: %d %s\nwant %d and %q", route, body, token, resp.StatusCode, reply, status, words)
	}
	r.conforms(request(), resp, reply)
	return string(reply)
}

// conforms checks the response and, if the server accepted it, the request.
func (r rig) conforms(req *http.Request, resp *http.Response, reply []byte) {
	r.t.Helper()
	router, err := legacy.NewRouter(r.spec)
	servertest.Must(r.t, err)
	route, params, err := router.FindRoute(req)
	if err != nil && (resp.StatusCode == http.StatusNotFound || resp.StatusCode == http.StatusMethodNotAllowed) {
		return
	}
	servertest.Must(r.t, err)
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true}
	in := &openapi3filter.RequestValidationInput{Request: req, Route: route, PathParams: params, Options: options}
	if resp.StatusCode == http.StatusOK {
		servertest.Must(r.t, openapi3filter.ValidateRequest(req.Context(), in))
	}
	out := &openapi3filter.ResponseValidationInput{RequestValidationInput: in, Status: resp.StatusCode, Header: resp.Header, Options: options}
	servertest.Must(r.t, openapi3filter.ValidateResponse(req.Context(), out.SetBodyBytes(reply)))
}

func TestEveryRouteTakesTheRoleThatIsDescribed(t *testing.T) {
	r := start(t, "")
	described := map[string]string{}
	for path, item := range r.spec.Paths.Map() {
		for method, operation := range item.Operations() {
			if role, ok := operation.Extensions["x-role"].(string); ok {
				described[method+" "+path] = role
			} else {
				r.want("", method+" "+path, "", http.StatusOK)
			}
		}
	}
	if !maps.Equal(described, api.Routes()) {
		t.Fatalf("described: %v\nserved: %v", described, api.Routes())
	}
	id := r.Pending(t, host.Request{URL: "http://wiki/"})
	weaker := map[string][]string{
		"harness":  {servertest.Agent, servertest.Researcher},
		"approver": {servertest.Agent, servertest.Researcher, servertest.Harness, servertest.ResearchHarness},
	}
	for route, role := range described {
		route = strings.Replace(route, "{id}", id, 1)
		r.want("", route, "", http.StatusUnauthorized)
		r.want(servertest.Approver+"x", route, "", http.StatusUnauthorized)
		for _, token := range weaker[role] {
			r.want(token, route, "", http.StatusForbidden, "takes the "+role)
		}
	}
	if got := r.Approval(t, id).Status; got != host.StatusPending {
		t.Errorf("the request is %s", got)
	}
}

func TestEveryFieldIsDescribed(t *testing.T) {
	spec, err := loadSpec()
	servertest.Must(t, err)
	named := func(name string) *openapi3.Schema { return spec.Components.Schemas[name].Value }
	posted := func(path string) *openapi3.Schema {
		return spec.Paths.Value(path).Post.RequestBody.Value.Content["application/json"].Schema.Value
	}
	for schema, value := range map[*openapi3.Schema]any{
		named("Request"): host.Request{}, named("Redirect"): host.Redirect{}, named("Decision"): host.Decision{},
		named("Verdicts").Items.Value: host.Verdict{}, named("Signal"): abi.Signal{}, named("Event"): host.Event{},
		named("Approval"): host.Approval{}, named("Standing"): api.Standing{}, named("Health"): host.Health{},
		named("AuthorityHealth"): host.AuthorityHealth{}, named("ChannelHealth"): host.ChannelHealth{}, named("Report"): host.Report{},
		posted("/v1/check"): api.Check{}, posted("/v1/check/addresses"): api.AddressCheck{},
		posted("/v1/approvals/{id}/approve"): api.Answer{}, posted("/v1/seen"): host.Sighting{}, posted("/v1/inherit"): api.Inheritance{},
	} {
		var fields []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				fields = append(fields, name)
			}
		}
		slices.Sort(fields)
		if described := slices.Sorted(maps.Keys(schema.Properties)); !slices.Equal(fields, described) {
			t.Errorf("%T has %v\ndocs/openapi.yaml has %v", value, fields, described)
		}
	}
}
