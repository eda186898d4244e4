package api

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/belay/belay/host"
)

// lineTimeout is how long a reader of the log may stall.
const lineTimeout = time.Minute

// log streams an event a line. After the first, a failure can only cut the
// connection, which keeps a part of the log from passing for all of it.
func (s *Server) log(c *call) (any, error) {
	filter, limit, err := parseLogQuery(c.URL.RawQuery)
	if err != nil {
		return nil, err
	}
	setContentType(c.w, "application/x-ndjson")
	lines, control := json.NewEncoder(c.w), http.NewResponseController(c.w)
	var written uint64
	for e, err := range s.Host.Log(c.Context(), filter) {
		if err != nil && written == 0 {
			return nil, err
		}
		if err != nil || control.SetWriteDeadline(time.Now().Add(lineTimeout)) != nil || lines.Encode(e) != nil {
			panic(http.ErrAbortHandler)
		}
		if written++; written == limit {
			break
		}
	}
	return nil, nil
}

func (s *Server) report(c *call) (any, error) {
	filter, limit, err := parseLogQuery(c.URL.RawQuery)
	if err != nil {
		return nil, err
	} else if limit > 0 {
		return nil, badRequest("a report takes no limit")
	}
	return s.Host.Report(c.Context(), filter)
}

// LogQuery returns the query of GET /v1/log or /v1/report that selects as f does.
func LogQuery(f host.LogFilter) string {
	q := url.Values{
		"run": {f.Run}, "agent": {f.Agent}, "host": {f.Host}, "outcome": {string(f.Outcome)},
		"after": {f.After}, "newest_first": {strconv.FormatBool(f.NewestFirst)},
	}
	for name, t := range map[string]time.Time{"since": f.Since, "until": f.Until} {
		if !t.IsZero() {
			q.Set(name, t.Format(time.RFC3339Nano))
		}
	}
	return q.Encode()
}

func parseLogQuery(query string) (f host.LogFilter, limit uint64, err error) {
	q, err := url.ParseQuery(query)
	if err != nil {
		return f, 0, badRequest("%v", err)
	}
	for name := range q {
		switch value := q.Get(name); name {
		case "run":
			f.Run = value
		case "agent":
			f.Agent = value
		case "host":
			f.Host = value
		case "outcome":
			f.Outcome = host.Outcome(value)
		case "after":
			f.After = value
		case "since":
			f.Since, err = time.Parse(time.RFC3339, value)
		case "until":
			f.Until, err = time.Parse(time.RFC3339, value)
		case "newest_first":
			f.NewestFirst, err = strconv.ParseBool(value)
		case "limit":
			limit, err = strconv.ParseUint(value, 10, 64)
		default:
			err = errors.New("there is no such parameter")
		}
		if err != nil {
			return f, 0, badRequest("%s: %v", name, err)
		}
	}
	if err := f.Validate(); err != nil {
		return f, 0, badRequest("%v", err)
	}
	return f, limit, nil
}
