package abi

// One reader for each wire type. The writers are in write.go.

func (s *scanner) message() (m Message) {
	for key := range s.fields {
		switch key {
		case "abi":
			m.ABI = s.int()
		case "op":
			m.Op = Op(s.string())
		case "settings":
			m.Settings = s.value()
		case "id":
			m.ID = s.string()
		case "time":
			m.Time = s.integer(64)
		case "target":
			m.Target = s.target()
		case "state":
			m.State = s.string()
		case "responses":
			m.Responses = list(s, s.response)
		default:
			s.value()
		}
	}
	return m
}

func (s *scanner) target() (t Target) {
	for key := range s.fields {
		switch key {
		case "url":
			t.URL = s.string()
		case "scheme":
			t.Scheme = s.string()
		case "host":
			t.Host = s.string()
		case "unicode_host":
			t.UnicodeHost = s.string()
		case "port":
			t.Port = s.string()
		case "site":
			t.Site = s.string()
		case "path":
			t.Path = s.string()
		case "query":
			t.Query = s.string()
		case "fragment":
			t.Fragment = s.string()
		case "userinfo":
			t.Userinfo = s.string()
		case "method":
			t.Method = s.string()
		case "action":
			t.Action = s.string()
		default:
			s.value()
		}
	}
	return t
}

func (s *scanner) response() (r Response) {
	for key := range s.fields {
		switch key {
		case "status":
			r.Status = s.int()
		case "headers":
			r.Headers = s.headers()
		case "body":
			r.Body = s.string()
		case "body_base64":
			r.Binary = s.binary()
		default:
			s.value()
		}
	}
	return r
}

func (s *scanner) reply() (r Reply) {
	for key := range s.fields {
		switch key {
		case "abi":
			r.ABI = s.int()
		case "info":
			r.Info = new(s.info())
		case "requests":
			r.Requests = list(s, s.request)
		case "state":
			r.State = s.string()
		case "result":
			r.Result = new(s.result())
		case "plan":
			r.Plan = new(s.plan())
		case "error":
			r.Error = new(s.failure())
		default:
			s.value()
		}
	}
	return r
}

func (s *scanner) info() (i Info) {
	for key := range s.fields {
		switch key {
		case "name":
			i.Name = s.string()
		case "version":
			i.Version = s.string()
		case "methodology":
			i.Methodology = s.string()
		case "ops":
			i.Ops = list(s, func() Op { return Op(s.string()) })
		case "page_types":
			i.PageTypes = list(s, s.string)
		case "remote":
			i.Remote = new(s.remote())
		default:
			s.value()
		}
	}
	return i
}

func (s *scanner) remote() (r Remote) {
	for key := range s.fields {
		switch key {
		case "endpoint":
			r.Endpoint = s.string()
		case "key_header":
			r.KeyHeader = s.string()
		case "key_prefix":
			r.KeyPrefix = s.string()
		case "key_env":
			r.KeyEnv = s.string()
		case "requests_per_minute":
			r.RequestsPerMinute = s.int()
		case "timeout_seconds":
			r.TimeoutSeconds = s.float()
		default:
			s.value()
		}
	}
	return r
}

func (s *scanner) request() (r Request) {
	for key := range s.fields {
		switch key {
		case "method":
			r.Method = s.string()
		case "path":
			r.Path = s.string()
		case "headers":
			r.Headers = s.headers()
		case "body":
			r.Body = s.string()
		case "body_base64":
			r.Binary = s.binary()
		case "expect":
			r.Expect = list(s, s.int)
		default:
			s.value()
		}
	}
	return r
}

func (s *scanner) result() (r Result) {
	for key := range s.fields {
		switch key {
		case "verdict":
			r.Verdict = Verdict(s.string())
		case "page_type":
			r.PageType = s.string()
		case "page_types":
			r.PageTypes = list(s, s.string)
		case "reason":
			r.Reason = s.string()
		case "risk":
			r.Risk = s.float()
		case "confidence":
			r.Confidence = s.float()
		case "ttl_seconds":
			r.TTLSeconds = s.int()
		case "signals":
			r.Signals = list(s, s.signal)
		default:
			s.value()
		}
	}
	return r
}

func (s *scanner) signal() (g Signal) {
	for key := range s.fields {
		switch key {
		case "name":
			g.Name = s.string()
		case "status":
			g.Status = s.string()
		case "score":
			g.Score = s.float()
		case "weight":
			g.Weight = s.float()
		case "value":
			g.Value = s.value()
		case "detail":
			g.Detail = s.string()
		default:
			s.value()
		}
	}
	return g
}

func (s *scanner) plan() (p Plan) {
	for key := range s.fields {
		switch key {
		case "found":
			p.Found = s.bool()
		case "language":
			p.Language = s.string()
		case "pages":
			p.Pages = list(s, s.page)
		default:
			s.value()
		}
	}
	return p
}

func (s *scanner) page() (p Page) {
	for key := range s.fields {
		switch key {
		case "type":
			p.Type = s.string()
		case "url":
			p.URL = s.string()
		case "verdict":
			p.Verdict = Verdict(s.string())
		default:
			s.value()
		}
	}
	return p
}

func (s *scanner) failure() (e Error) {
	for key := range s.fields {
		switch key {
		case "message":
			e.Message = s.string()
		case "retry_after_seconds":
			e.RetryAfterSeconds = s.float()
		case "url_only":
			e.URLOnly = s.bool()
		default:
			s.value()
		}
	}
	return e
}
