// Package api serves a host over HTTP, as docs/openapi.yaml describes.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/belay/belay/cache"
	"github.com/belay/belay/cmd/belay/internal/tokens"
	"github.com/belay/belay/host"
)

const maxBody = 1 << 20

// A Server answers the routes of the API.
type Server struct {
	Host   *host.Host
	Tokens *tokens.Ring
	// Reload reads again all that the server was started from.
	Reload func(context.Context) error
	// Life ends when the server begins to shut down, and with it every wait.
	Life context.Context

	metrics *metrics
}

// A route needs a token with at least its role.
type route struct {
	method, path string
	role         tokens.Role
	// handle returns the body of the response, or nil if it has written its own.
	handle func(*call) (any, error)
}

func (s *Server) routes() []route {
	return []route{
		{"POST", "/v1/check", tokens.Agent, s.check},
		{"POST", "/v1/check/batch", tokens.Agent, s.checkBatch},
		{"POST", "/v1/check/resource", tokens.Agent, s.checkResource},
		{"POST", "/v1/check/addresses", tokens.Agent, s.checkAddresses},
		{"POST", "/v1/seen", tokens.Harness, s.seen},
		{"POST", "/v1/inherit", tokens.Harness, s.inherit},
		{"GET", "/v1/approvals", tokens.Approver, s.approvals},
		{"GET", "/v1/approvals/{id}", tokens.Agent, s.approval},
		{"POST", "/v1/approvals/{id}/approve", tokens.Approver, answerWith(s.Host.Approve)},
		{"POST", "/v1/approvals/{id}/deny", tokens.Approver, answerWith(s.Host.Deny)},
		{"POST", "/v1/approvals/{id}/revoke", tokens.Approver, answerWith(s.revoke)},
		{"GET", "/v1/log", tokens.Approver, s.log},
		{"GET", "/v1/report", tokens.Approver, s.report},
		{"GET", "/v1/health", tokens.Approver, s.health},
		{"POST", "/v1/reload", tokens.Approver, s.reload},
	}
}

// Register adds the routes to mux: /healthz, /metrics and all under /v1/.
func (s *Server) Register(mux *http.ServeMux) {
	s.metrics = newMetrics(s.Host)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		respond(w, http.StatusOK, json.RawMessage(`{"status":"ok"}`))
	})
	mux.Handle("GET /metrics", s.metrics)
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, _ *http.Request) {
		fail(w, errorf(http.StatusNotFound, "there is no such route"))
	})
	for _, rt := range s.routes() {
		mux.HandleFunc(rt.path, func(w http.ResponseWriter, r *http.Request) {
			if body, err := s.serve(rt, w, r); err != nil {
				fail(w, err)
			} else if body != nil {
				respond(w, http.StatusOK, body)
			}
		})
	}
}

func (s *Server) serve(rt route, w http.ResponseWriter, r *http.Request) (any, error) {
	if r.Method != rt.method {
		w.Header().Set("Allow", rt.method)
		return nil, errorf(http.StatusMethodNotAllowed, "this route takes %s", rt.method)
	}
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	token, known := s.Tokens.Find(strings.TrimSpace(secret))
	if !known || !strings.EqualFold(scheme, "Bearer") {
		w.Header().Set("WWW-Authenticate", "Bearer")
		return nil, errorf(http.StatusUnauthorized, "the bearer token is missing or unknown")
	}
	if token.Role < rt.role {
		return nil, forbidden("this takes the %s's token, not the %s's", rt.role, token.Role)
	}
	body, err := rt.handle(&call{Request: r, w: w, token: token})
	// A store's error may say where the store is, and how to replace it.
	if err != nil && StatusOf(err) == http.StatusServiceUnavailable && token.Role < tokens.Approver {
		err = errors.New("the server's store is failing")
	}
	return body, err
}

func (s *Server) health(c *call) (any, error) { return s.Host.Health(c.Context()) }

func (s *Server) reload(c *call) (any, error) {
	if err := s.Reload(c.Context()); err != nil {
		return nil, errorf(http.StatusUnprocessableEntity, "%v", err)
	}
	return s.health(c)
}

// A call is a request whose token is known.
type call struct {
	*http.Request
	w     http.ResponseWriter
	token tokens.Token
}

// decode refuses a field that it does not know: with "methd":"POST" ignored, the
// caller would act on the decision for a GET.
func (c *call) decode(body any, limit int64) error {
	decoder := json.NewDecoder(http.MaxBytesReader(c.w, c.Body, limit))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(body)
	if err == nil {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			return badRequest("the body holds more than one JSON value")
		}
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errorf(http.StatusRequestEntityTooLarge, "the body is over %d MiB", limit>>20)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return badRequest("the field %q cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "Request."), wrong.Value)
	}
	return badRequest("the body is not the JSON object that this route takes: %v", err)
}

func respond(w http.ResponseWriter, status int, body any) {
	setContentType(w, "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the caller has left
}

func setContentType(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
}

func fail(w http.ResponseWriter, err error) {
	respond(w, StatusOf(err), Error{Message: err.Error()})
}

// StatusOf returns the HTTP status for an error of the API or of a host. What is
// not the caller's fault is the store's.
func StatusOf(err error) int {
	switch e, ok := errors.AsType[*Error](err); {
	case ok:
		return e.Status
	case errors.Is(err, host.ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, host.ErrConflict):
		return http.StatusConflict
	case errors.Is(err, host.ErrInvalidAnswer), errors.Is(err, cache.ErrBadCursor):
		return http.StatusBadRequest
	default:
		return http.StatusServiceUnavailable
	}
}

func errorf(status int, format string, args ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) error {
	return errorf(http.StatusBadRequest, format, args...)
}

func forbidden(format string, args ...any) error {
	return errorf(http.StatusForbidden, format, args...)
}
