// Package cases reads an authority's test cases: a JSON file of targets, canned
// vendor responses and expected answers. "belay plugin test" runs such a file
// against a built module, and package sdktest against the Go functions.
package cases

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/belay/belay/sdk/abi"
)

// DefaultTime is the time of a case that names none: 2026-01-01T00:00:00Z.
const DefaultTime = 1767225600

// A File is the content of a cases.json.
type File struct {
	// Settings hold for each case that has none of its own.
	Settings abi.JSON `json:"settings"`
	Cases    []Case   `json:"cases"`
}

// A Case is one conversation with an authority.
//
// Requests, Result, Plan and Error are what to expect, and name only the fields
// that matter. A "message" or a "reason" need only contain the expected text.
type Case struct {
	Name     string   `json:"name"`
	Op       abi.Op   `json:"op"`
	Settings abi.JSON `json:"settings"`
	Time     int64    `json:"time"`
	// Target needs only its URL: see [Target].
	Target abi.Target `json:"target"`
	// Responses answer the authority's requests, in order.
	Responses []Response `json:"responses"`

	Requests abi.JSON `json:"requests"`
	Result   abi.JSON `json:"result"`
	Plan     abi.JSON `json:"plan"`
	Error    abi.JSON `json:"error"`
}

// A Response is a canned [abi.Response]. Its status is 200 unless given.
type Response struct {
	abi.Response
	// JSON stands in for a body that would be tedious to escape.
	JSON abi.JSON `json:"json"`
}

// Load reads a file of cases, and fills in their defaults.
func Load(path string) (File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	file, err := parse(data)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		path = fmt.Sprintf("%s:%d", path, 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func parse(data []byte) (file File, err error) {
	// Unlike a Decoder, Unmarshal also objects to text after the value.
	if err := json.Unmarshal(data, new(abi.JSON)); err != nil {
		return file, err
	}
	if !abi.JSON(data).IsObject() {
		return file, errors.New(`expected an object such as {"cases": [...]}, in UTF-8 and with no key twice`)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // a misspelt expectation would pass unnoticed
	if err := decoder.Decode(&file); err != nil {
		return file, err
	}
	if len(file.Cases) == 0 {
		return file, errors.New(`"cases" is empty`)
	}
	for i := range file.Cases {
		if err := file.Cases[i].complete(file.Settings); err != nil {
			return file, fmt.Errorf("case %d: %w", i+1, err)
		}
	}
	return file, nil
}

func (c *Case) complete(settings abi.JSON) (err error) {
	c.Name = cmp.Or(c.Name, c.Target.URL, string(c.Op))
	c.Op = cmp.Or(c.Op, abi.OpCheck)
	c.Settings = cmp.Or(c.Settings, settings)
	c.Time = cmp.Or(c.Time, DefaultTime)
	if c.Result.Get("verdict") == "" && !c.Plan.IsObject() && !c.Error.IsObject() {
		return errors.New(`it expects nothing: add "result": {"verdict": ...}, "plan" or "error"`)
	}
	if c.Settings != "" && !c.Settings.IsObject() {
		return errors.New(`"settings" must be an object`)
	}
	switch c.Op {
	case abi.OpDescribe:
	case abi.OpCheck, abi.OpPlan:
		c.Target, err = Target(c.Target)
	default:
		err = fmt.Errorf("unknown op %q", c.Op)
	}
	return err
}

// A Vendor answers a module's request.
type Vendor func(abi.Request) (abi.Response, error)

// An Asker holds a whole conversation with an authority, and returns the last
// reply. An error of the authority's own belongs in that reply.
type Asker func(abi.Message, Vendor) (abi.Reply, error)

// Run plays the case, and says how the authority departed from it.
func (c *Case) Run(ask Asker) error {
	var sent []abi.Request
	message := abi.Message{ABI: abi.Version, Op: c.Op, Settings: c.Settings, ID: "test", Time: c.Time, Target: c.Target}
	reply, err := ask(message, func(request abi.Request) (abi.Response, error) {
		if sent = append(sent, request); len(sent) > len(c.Responses) {
			return abi.Response{}, fmt.Errorf(`the case has no response for request %d, %s %s: add one to "responses"`, len(sent), request.Method, request.Path)
		}
		return c.Responses[len(sent)-1].wire(), nil
	})
	switch {
	case err != nil:
		return err
	case reply.Error != nil && c.Error == "":
		return fmt.Errorf("unexpected error: %w", reply.Error)
	case len(sent) < len(c.Responses):
		return fmt.Errorf("%d of the case's %d responses were asked for", len(sent), len(c.Responses))
	}
	return errors.Join(
		expect("requests", c.Requests, sent),
		expect("result", c.Result, reply.Result),
		expect("plan", c.Plan, reply.Plan),
		expect("error", c.Error, reply.Error),
	)
}

func (r Response) wire() abi.Response {
	wire := abi.Response{Status: cmp.Or(r.Status, 200), Headers: map[string]string{}, Body: r.Body, Binary: r.Binary}
	if r.JSON != "" {
		wire.Body = string(r.JSON)
		wire.Headers["content-type"] = "application/json"
	}
	for name, value := range r.Headers {
		wire.Headers[strings.ToLower(name)] = value
	}
	return wire
}
