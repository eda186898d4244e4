package abi

import (
	"cmp"
	"strconv"
)

// One writer for each wire type. Each opens with a field that is never left
// out, so that every later field can begin with a comma.

// AppendJSON appends m to dst as one line of JSON, with no line break.
func (m *Message) AppendJSON(dst []byte) []byte {
	dst = appendInt(&m.ABI, append(dst, `{"abi":`...))
	dst = requiredString(dst, `,"op":`, string(m.Op))
	dst = optionalJSON(dst, `,"settings":`, cmp.Or(m.Settings, "{}"))
	dst = optionalString(dst, `,"id":`, m.ID)
	dst = optionalInt(dst, `,"time":`, m.Time)
	if m.Target != (Target{}) {
		dst = m.Target.appendJSON(append(dst, `,"target":`...))
	}
	dst = optionalString(dst, `,"state":`, m.State)
	dst = optionalList(dst, `,"responses":`, m.Responses, (*Response).appendJSON)
	return append(dst, '}')
}

func (t *Target) appendJSON(dst []byte) []byte {
	dst = requiredString(dst, `{"url":`, t.URL)
	dst = requiredString(dst, `,"scheme":`, t.Scheme)
	dst = requiredString(dst, `,"host":`, t.Host)
	dst = optionalString(dst, `,"unicode_host":`, t.UnicodeHost)
	dst = optionalString(dst, `,"port":`, t.Port)
	dst = requiredString(dst, `,"site":`, t.Site)
	dst = requiredString(dst, `,"path":`, t.Path)
	dst = requiredString(dst, `,"query":`, t.Query)
	dst = optionalString(dst, `,"fragment":`, t.Fragment)
	dst = optionalString(dst, `,"userinfo":`, t.Userinfo)
	dst = requiredString(dst, `,"method":`, t.Method)
	dst = requiredString(dst, `,"action":`, t.Action)
	return append(dst, '}')
}

func (r *Response) appendJSON(dst []byte) []byte {
	dst = appendInt(&r.Status, append(dst, `{"status":`...))
	dst = optionalHeaders(dst, `,"headers":`, r.Headers)
	dst = optionalString(dst, `,"body":`, r.Body)
	dst = optionalBinary(dst, `,"body_base64":`, r.Binary)
	return append(dst, '}')
}

// AppendJSON appends r to dst as one line of JSON, with no line break.
func (r *Reply) AppendJSON(dst []byte) []byte {
	dst = appendInt(&r.ABI, append(dst, `{"abi":`...))
	if r.Info != nil {
		dst = r.Info.appendJSON(append(dst, `,"info":`...))
	}
	dst = optionalList(dst, `,"requests":`, r.Requests, (*Request).appendJSON)
	dst = optionalString(dst, `,"state":`, r.State)
	if r.Result != nil {
		dst = r.Result.AppendJSON(append(dst, `,"result":`...))
	}
	if r.Plan != nil {
		dst = r.Plan.appendJSON(append(dst, `,"plan":`...))
	}
	if r.Error != nil {
		dst = r.Error.appendJSON(append(dst, `,"error":`...))
	}
	return append(dst, '}')
}

func (i *Info) appendJSON(dst []byte) []byte {
	dst = requiredString(dst, `{"name":`, i.Name)
	dst = requiredString(dst, `,"version":`, i.Version)
	dst = requiredString(dst, `,"methodology":`, i.Methodology)
	dst = optionalList(dst, `,"ops":`, i.Ops, appendText[Op])
	dst = optionalList(dst, `,"page_types":`, i.PageTypes, appendText[string])
	if i.Remote != nil {
		dst = i.Remote.appendJSON(append(dst, `,"remote":`...))
	}
	return append(dst, '}')
}

func (r *Remote) appendJSON(dst []byte) []byte {
	start := len(dst)
	dst = optionalString(dst, `,"endpoint":`, r.Endpoint)
	dst = optionalString(dst, `,"key_header":`, r.KeyHeader)
	dst = optionalString(dst, `,"key_prefix":`, r.KeyPrefix)
	dst = optionalString(dst, `,"key_env":`, r.KeyEnv)
	dst = optionalInt(dst, `,"requests_per_minute":`, int64(r.RequestsPerMinute))
	dst = optionalFloat(dst, `,"timeout_seconds":`, r.TimeoutSeconds)
	if len(dst) == start {
		return append(dst, "{}"...)
	}
	dst[start] = '{' // every field is optional here, so the first comma opens the object
	return append(dst, '}')
}

func (r *Request) appendJSON(dst []byte) []byte {
	dst = requiredString(dst, `{"method":`, r.Method)
	dst = requiredString(dst, `,"path":`, r.Path)
	dst = optionalHeaders(dst, `,"headers":`, r.Headers)
	dst = optionalString(dst, `,"body":`, r.Body)
	dst = optionalBinary(dst, `,"body_base64":`, r.Binary)
	dst = optionalList(dst, `,"expect":`, r.Expect, appendInt)
	return append(dst, '}')
}

// AppendJSON appends r to dst as one line of JSON, with no line break.
func (r *Result) AppendJSON(dst []byte) []byte {
	dst = requiredString(dst, `{"verdict":`, string(r.Verdict))
	dst = optionalString(dst, `,"page_type":`, r.PageType)
	dst = optionalList(dst, `,"page_types":`, r.PageTypes, appendText[string])
	dst = optionalString(dst, `,"reason":`, r.Reason)
	dst = optionalFloat(dst, `,"risk":`, r.Risk)
	dst = optionalFloat(dst, `,"confidence":`, r.Confidence)
	dst = optionalInt(dst, `,"ttl_seconds":`, int64(r.TTLSeconds))
	dst = optionalList(dst, `,"signals":`, r.Signals, (*Signal).appendJSON)
	return append(dst, '}')
}

func (s *Signal) appendJSON(dst []byte) []byte {
	dst = requiredString(dst, `{"name":`, s.Name)
	dst = optionalString(dst, `,"status":`, s.Status)
	dst = optionalFloat(dst, `,"score":`, s.Score)
	dst = optionalFloat(dst, `,"weight":`, s.Weight)
	dst = optionalJSON(dst, `,"value":`, s.Value)
	dst = optionalString(dst, `,"detail":`, s.Detail)
	return append(dst, '}')
}

func (p *Plan) appendJSON(dst []byte) []byte {
	dst = strconv.AppendBool(append(dst, `{"found":`...), p.Found)
	dst = optionalString(dst, `,"language":`, p.Language)
	dst = optionalList(dst, `,"pages":`, p.Pages, (*Page).appendJSON)
	return append(dst, '}')
}

func (p *Page) appendJSON(dst []byte) []byte {
	dst = requiredString(dst, `{"type":`, p.Type)
	dst = requiredString(dst, `,"url":`, p.URL)
	dst = requiredString(dst, `,"verdict":`, string(p.Verdict))
	return append(dst, '}')
}

func (e *Error) appendJSON(dst []byte) []byte {
	dst = requiredString(dst, `{"message":`, e.Message)
	dst = optionalFloat(dst, `,"retry_after_seconds":`, e.RetryAfterSeconds)
	if e.URLOnly {
		dst = append(dst, `,"url_only":true`...)
	}
	return append(dst, '}')
}
